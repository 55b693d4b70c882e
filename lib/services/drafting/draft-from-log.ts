import type { Database } from "@/lib/db/client";
import type { DraftRequest } from "@/lib/drafting/draft-loop";
import { orNotFound, Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { storeRecords } from "@/lib/services/reports/store-records";
import { decodeText } from "@/lib/text/decode";
import { type RecordedDraft, recordDraft } from "./record-draft";

/** Imports a log, which may join a known bug, and drafts a fix for its first crash. */
export async function draftFromLog(
  db: Database,
  actor: Actor,
  bytes: Uint8Array,
  request: DraftRequest,
  { sendPrivate = false } = {},
): Promise<RecordedDraft> {
  // The kernel's parser finds no title in a user-space sanitizer's report.
  const title = /^(?:Address|Leak)Sanitizer: /.test(request.target.title) ? request.target.title : undefined;
  const { reproducer, config } = request;
  const textOf = (content: string | Uint8Array): string => decodeText(Buffer.from(content));
  const reproducers = reproducer
    ? [{ language: reproducer.language, text: textOf(reproducer.content), configText: config && textOf(config) }]
    : [];
  const [stored] = await storeRecords(db, [{ title, logs: [{ bytes }], reproducers }], { source: "draft" });
  const bugId = orNotFound(stored?.bugIds[0], "The report's bug");
  if (!sendPrivate && (await db.bug.count({ where: { id: bugId, circleId: { not: null } } }))) {
    throw new Refusal(
      "conflict",
      `This crash is of the private bug #${bugId}. Add --send-private to send it to the model.`,
    );
  }
  const run = await db.draftRun.create({
    data: { bugId, model: request.settings.model.model, status: "running", actorName: actor.name },
  });
  return recordDraft(db, run, request);
}
