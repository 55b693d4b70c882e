import { z } from "zod";
import { unique } from "@/lib/collections";
import type { Database, Queryable } from "@/lib/db/client";
import { mailSenders } from "@/lib/db/queries/messages";
import { Refusal } from "@/lib/errors";
import { isBot } from "@/lib/mail/bots";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { type Page, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";
import { loadKnownPeople } from "@/lib/services/postings/known-people";
import { threadPendingMail } from "./pending-mail";

export const addressField = z.string().trim().toLowerCase().min(1).max(320);

export const correspondentQuerySchema = z.object({ q: z.string().trim().max(200).optional(), ...pagingFields });

export type CorrespondentItem = {
  address: string;
  name: string;
  /** The address that it was merged into. */
  primaryAddress: string | null;
  isBot: boolean;
  /** Another address that goes by the same full name, and may be the same person's. */
  namesake: string | null;
};

/** Every address that has sent mail, by name. It holds no counts, since no page ranks people. */
export async function listCorrespondents(
  db: Queryable,
  query: z.output<typeof correspondentQuerySchema>,
): Promise<Page<CorrespondentItem>> {
  const { rows, total } = await mailSenders(db, query.q ?? "", sliceOf(query));
  const people = await loadKnownPeople(db);
  const items = rows.map(({ address, name, namesakes }) => {
    const primary = people.primary(address);
    const bot = people.isBot(address) ?? isBot({ name, address });
    const namesake = namesakes.toSorted().find((other) => people.primary(other) !== primary);
    return {
      address,
      name,
      primaryAddress: primary === address ? null : primary,
      isBot: bot,
      namesake: (!bot && namesake) || null,
    };
  });
  return pageOf(items, total, query);
}

async function requireSender(tx: Queryable, address: string): Promise<void> {
  if (await tx.message.findFirst({ where: { fromAddress: address }, select: { id: true } })) return;
  throw new Refusal("not_found", `No mail from ${address} is here.`);
}

/** Changes what is known of some addresses, then threads again all the mail of the people whom they belong to. */
async function changePeople(
  db: Database,
  addresses: string[],
  change: (tx: Queryable) => Promise<unknown>,
): Promise<void> {
  await changingIdentity(db, async (tx) => {
    for (const address of addresses) await requireSender(tx, address);
    const primaries = addresses.map((await loadKnownPeople(tx)).primary);
    const merged = await tx.correspondent.findMany({ where: { primaryAddress: { in: primaries } } });
    const affected = unique([...primaries, ...merged.map(({ address }) => address)]);
    await change(tx);
    await tx.message.updateMany({ where: { fromAddress: { in: affected } }, data: { pending: true } });
  });
  await threadPendingMail(db);
}

/** Makes `address`, with any that were merged into it, belong to the person behind `into`. */
export function mergeAddress(db: Database, { address, into }: { address: string; into: string }): Promise<void> {
  return changePeople(db, [address, into], async (tx) => {
    const { primary } = await loadKnownPeople(tx);
    const [from, primaryAddress] = [primary(address), primary(into)];
    if (from === primaryAddress) throw new Refusal("conflict", "These addresses are one person's already.");
    await tx.correspondent.updateMany({ where: { primaryAddress: from }, data: { primaryAddress } });
    await tx.correspondent.upsert({
      where: { address: from },
      create: { address: from, primaryAddress },
      update: { primaryAddress },
    });
  });
}

export function separateAddress(db: Database, address: string): Promise<void> {
  return changePeople(db, [address], (tx) =>
    tx.correspondent.updateMany({ where: { address }, data: { primaryAddress: null } }),
  );
}

export function markBot(db: Database, input: { address: string; isBot: boolean }): Promise<void> {
  return changePeople(db, [input.address], async (tx) => {
    const address = (await loadKnownPeople(tx)).primary(input.address);
    await tx.correspondent.upsert({
      where: { address },
      create: { address, isBot: input.isBot },
      update: { isBot: input.isBot },
    });
  });
}
