import { reserveIds } from "@/lib/db/bulk";
import type { Message, Queryable } from "@/lib/db/client";
import { addImport } from "@/lib/db/queries/imported-rows";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import { type Arrival, BY_HAND, deletionMark, withoutDeleted } from "@/lib/services/reports/arrival";
import { messageColumns, replaceMessages } from "./message-rows";
import type { PreparedMail } from "./prepare-mail";
import { threadArrivals } from "./thread-arrivals";

type Stored = Pick<Message, "id" | "messageId" | "placeholder" | "isSample" | "circleId">;

export const marksOfMail = ({ message }: PreparedMail): string[] => [deletionMark("mail", message.messageId)];

/** A reply quotes what it answers, so it is as private as that. */
async function circlesOf(tx: Queryable, mail: PreparedMail[], arrival: Arrival): Promise<(number | null)[]> {
  const answered = await tx.$queryRaw<Pick<Message, "messageId" | "circleId">[]>`
    SELECT "messageId", "circleId" FROM "Message" WHERE "circleId" IS NOT NULL
      AND "messageId" = ANY(${[...new Set(mail.flatMap(({ message }) => message.references))]}::text[])`;
  const circleOf = new Map(answered.map(({ messageId, circleId }) => [messageId, circleId]));
  return mail.map(({ message }) => {
    const inherited = message.references.map((id) => circleOf.get(id)).findLast(Boolean);
    if (inherited) circleOf.set(message.messageId, inherited);
    return inherited ?? arrival.circleId;
  });
}

/** The mail that is new, or the real one of a placeholder or a sample, once for each Message-ID. */
function freshAmong(mail: PreparedMail[], stored: Map<string, Stored>, arrival: Arrival): PreparedMail[] {
  const fresh = new Map<string, PreparedMail>();
  for (const item of mail) {
    const { messageId, placeholder } = item.message;
    const known = fresh.get(messageId)?.message ?? stored.get(messageId);
    const becomesReal = stored.get(messageId)?.isSample && !arrival.isSample;
    if (arrival.circleId !== null && stored.get(messageId)?.circleId === null) continue;
    if (!known || (known.placeholder && !placeholder) || becomesReal) fresh.set(messageId, item);
  }
  return [...fresh.values()];
}

async function addMessages(tx: Queryable, mail: PreparedMail[], arrival: Arrival): Promise<void> {
  const ids = await reserveIds(tx, "Message", mail.length);
  const circleIds = await circlesOf(tx, mail, arrival);
  const arriving = mail.map((item, index) => {
    const [id, circleId] = [ids[index] as number, circleIds[index] ?? null];
    const how = { circleId, isSample: arrival.isSample, importIds: [arrival.importId], reading: "read" };
    const arrived = { columns: { ...messageColumns(item), ...how }, patch: item.patch };
    return { id, circleId, postingId: null, summary: item.summary, arrived };
  });
  await threadArrivals(tx, arriving);
}

async function insertWanted(tx: Queryable, mail: PreparedMail[], arrival: Arrival): Promise<PreparedMail[]> {
  const rows = await tx.$queryRaw<Stored[]>`
    SELECT id, "messageId", placeholder, "isSample", "circleId" FROM "Message"
    WHERE "messageId" = ANY(${mail.map(({ message }) => message.messageId)}::text[])`;
  const stored = new Map(rows.map((row) => [row.messageId, row]));
  const fresh = freshAmong(mail, stored, arrival);
  const numbered = fresh.map((item) => ({ ...item, id: stored.get(item.message.messageId)?.id ?? 0 }));
  const [replacing, added] = [numbered.filter(({ id }) => id), numbered.filter(({ id }) => !id)];
  if (replacing.length > 0) {
    const where = { id: { in: replacing.map(({ id }) => id) } };
    await tx.message.updateMany({ where, data: { isSample: arrival.isSample } });
    await replaceMessages(tx, replacing);
  }
  if (added.length > 0) await addMessages(tx, added, arrival);
  const storedIds = rows.map(({ id }) => id);
  await addImport(tx, "Message", storedIds, arrival.importId);
  return fresh;
}

/** Returns the mail that was new. It shows in its series after `threadPendingMail`. Call inside `changingIdentity`. */
export function insertMail(tx: Queryable, mail: PreparedMail[], arrival = BY_HAND): Promise<PreparedMail[]> {
  return seeingEveryRow(tx, async () =>
    insertWanted(tx, await withoutDeleted(tx, arrival, mail, marksOfMail), arrival),
  );
}
