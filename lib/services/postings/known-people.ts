import type { Correspondent, Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import type { PrimaryAddress } from "@/lib/series/posting";
import type { MailSummary } from "@/lib/series/summary";

export type KnownPeople = {
  primary: PrimaryAddress;
  isBot: (address: string) => boolean | null;
  withBotKnown: (mail: MailSummary) => MailSummary;
};

/** What admins have said about addresses. Few have such a row, so all are read. */
export async function loadKnownPeople(db: Queryable): Promise<KnownPeople> {
  const rows = new Map((await read<Correspondent>(db)`SELECT * FROM "Correspondent"`).map((row) => [row.address, row]));
  const primary = (address: string): string => rows.get(address)?.primaryAddress ?? address;
  const isBot = (address: string): boolean | null => rows.get(primary(address))?.isBot ?? null;
  return { primary, isBot, withBotKnown: (mail) => ({ ...mail, isBot: isBot(mail.from.address) ?? mail.isBot }) };
}
