import { z } from "zod";
import { unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { mailHolding, readFromMail, repliesTo, reportsSharingLogs, withAbsorbed } from "@/lib/db/queries/removal";
import { orNotFound, Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { flagField } from "@/lib/services/fields";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { deletionMark } from "@/lib/services/reports/arrival";
import { outsideKey } from "@/lib/services/reports/outside-bugs";
import { carryOut } from "./carry-out";
import { describePlan, type Plan, planRemoval, type Removal } from "./plan-removal";

export const removalFields = {
  preview: flagField.default(false).describe("Say what would go, and change nothing."),
  withOthersWork: flagField
    .default(false)
    .describe("For admins: also take other people's reviews and decisions on it."),
};

export const deletionSchema = z.object({
  ...removalFields,
  withReplies: flagField.default(false).describe("Also take the replies to its mail, which may quote it."),
});

export type DeletedItem = { kind: "report" | "bug"; id: number } | { kind: "mail"; messageId: string };

/** `replies` answer its mail and stay. */
export type Deletion = Removal & { replies: number; deleted: boolean };

type Seed = { reportIds?: number[]; messageIds?: number[]; bugIds?: number[] };

async function seedOf(tx: Queryable, item: DeletedItem): Promise<Seed> {
  const select = { id: true };
  if (item.kind === "mail") {
    const { messageId } = item;
    return { messageIds: [orNotFound(await tx.message.findUnique({ where: { messageId }, select }), "That mail").id] };
  }
  const { id } = item;
  if (item.kind === "report") {
    orNotFound(await tx.report.findUnique({ where: { id }, select }), `Report ${id}`);
    // Each of a log's reports offers all of it for download.
    return { reportIds: await reportsSharingLogs(tx, [id]) };
  }
  orNotFound(await tx.bug.findFirst({ where: { id, absorbedById: null }, select }), `Bug ${id}`);
  const reports = await tx.report.findMany({ where: { bugId: { in: await withAbsorbed(tx, [id]) } }, select });
  return { bugIds: [id], reportIds: reports.map((report) => report.id) };
}

/** A crash and the mail that it was read from hold the same text, so they go together. */
async function planDeletion(tx: Queryable, seed: Seed, withReplies: boolean): Promise<Plan> {
  const { reportIds = [], bugIds } = seed;
  const own = unique([...(seed.messageIds ?? []), ...(await mailHolding(tx, reportIds))]);
  const messageIds = withReplies ? [...own, ...(await repliesTo(tx, own))] : own;
  const mailed = await reportsSharingLogs(tx, await readFromMail(tx, "Report", messageIds));
  const evidenceIds = await readFromMail(tx, "Evidence", messageIds);
  const rows = { reportIds: unique([...reportIds, ...mailed]), messageIds, evidenceIds, reproducerIds: [] };
  return planRemoval(tx, rows, { bugIds });
}

async function markDeleted(tx: Queryable, { reportIds, messageIds, bugIds }: Plan): Promise<void> {
  const logs = await tx.report.findMany({
    where: { id: { in: reportIds } },
    select: { log: { select: { sha256: true } } },
  });
  const mail = await tx.message.findMany({ where: { id: { in: messageIds } }, select: { messageId: true } });
  const outsideIds = await tx.outsideId.findMany({ where: { bugId: { in: bugIds } } });
  const marks = [
    ...logs.map(({ log }) => deletionMark("log", log.sha256)),
    ...mail.map(({ messageId }) => deletionMark("mail", messageId)),
    ...outsideIds.map((id) => deletionMark("bug", outsideKey(id))),
  ];
  await insertRows(
    tx,
    "DeletedItem",
    marks.map((hash) => ({ hash })),
    "skip",
  );
}

/** For admins, who see every row. */
export function deleteItem(
  db: Database,
  actor: Actor,
  item: DeletedItem,
  { preview, withOthersWork, withReplies }: z.output<typeof deletionSchema>,
): Promise<Deletion> {
  return changingIdentity(db, async (tx) => {
    const plan = await planDeletion(tx, await seedOf(tx, item), withReplies);
    const removal = {
      ...(await describePlan(tx, actor, plan)),
      replies: (await repliesTo(tx, plan.messageIds)).length,
    };
    if (preview) return { ...removal, deleted: false };
    const others = unique(removal.work.filter(({ isOwn }) => !isOwn).map(({ actorName }) => actorName));
    if (others.length > 0 && !withOthersWork) {
      throw new Refusal(
        "conflict",
        `Work by ${others.join(", ")} would go with it. Look at the preview, then agree to that.`,
      );
    }
    await markDeleted(tx, plan);
    await carryOut(tx, plan);
    return { ...removal, deleted: true };
  });
}
