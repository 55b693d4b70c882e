import { z } from "zod";
import type { Database } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { intakeCircleOf } from "@/lib/services/access/circles";
import type { Actor } from "@/lib/services/actor";
import { storeRecords } from "@/lib/services/reports/store-records";
import { reportRecords } from "@/lib/sources/report-mail";
import { threadPendingMail } from "./pending-mail";
import { STORED_MAIL, storeReportsOf } from "./stored-mail";

export const descriptionSchema = z.object({
  title: z.string().trim().min(1).max(300),
  text: z.string().trim().min(1).max(200_000).describe("What goes wrong. A crash in it is read as a crash."),
  private: z.boolean().default(false).describe("Only admins and the caller see it, until they add others."),
});

/** Any bug's id opens its cluster. */
export type Reported = { bugId: number };

const SOURCE = "description";

async function reported(db: Database, [bugId]: number[]): Promise<Reported> {
  if (!bugId)
    throw new Refusal("conflict", "The team already knows this report, so it cannot be added as a private one.");
  await threadPendingMail(db);
  return { bugId };
}

/** The same words again lead to the same bug. */
export async function describeBug(
  db: Database,
  actor: Actor,
  input: z.output<typeof descriptionSchema>,
): Promise<Reported> {
  const circleId = input.private ? await intakeCircleOf(db, actor) : null;
  const records = reportRecords({ ...input, source: SOURCE }, {});
  const stored = await storeRecords(db, records, { source: SOURCE, circleId });
  return reported(db, stored[0]?.bugIds ?? []);
}

/** A person's answer to whether a mail reports a bug. */
export async function answerMail(db: Database, id: number, isReport: boolean): Promise<Reported | { bugId: null }> {
  const mail = orNotFound(await db.message.findUnique({ where: { id }, select: STORED_MAIL }), `Mail ${id}`);
  if (isReport) return reported(db, await storeReportsOf(db, mail, true));
  await db.message.update({ where: { id }, data: { reading: "answered" }, select: { id: true } });
  return { bugId: null };
}
