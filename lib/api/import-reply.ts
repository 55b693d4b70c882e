import { describeRejection } from "@/lib/input/open-paths";
import type { ImportProgress } from "@/lib/services/import/run-import";
import type { ImportSummary } from "@/lib/services/reports/import-sink";
import { PROGRESS_MEDIA_TYPE } from "./address";
import type { ResponseOf } from "./operation";
import { type ApiError, jsonReply, toApiError } from "./replies";

export type ImportEvent = { progress: ImportProgress } | { summary: ImportSummary } | { error: ApiError };

export type RunImport = (onProgress?: (progress: ImportProgress) => void) => Promise<ImportSummary>;

/** The summary; with status 400 and the usual `error` beside it when nothing at all could be read. */
export async function summaryReply(run: RunImport): Promise<ImportSummary | Response> {
  const summary = await run();
  const [first] = summary.rejections;
  if (!first || summary.added + summary.unchanged > 0) return summary;
  return jsonReply({ ...summary, error: { code: "invalid_input", message: describeRejection(first) } }, 400);
}

/** One JSON line for each step, then the summary. The import goes on if the reader leaves. */
export function progressReply(run: RunImport): ResponseOf<typeof PROGRESS_MEDIA_TYPE> {
  let isRead = true;
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => {
      const send = (event: ImportEvent): void => {
        if (isRead) controller.enqueue(Buffer.from(`${JSON.stringify(event)}\n`));
      };
      run((progress) => send({ progress }))
        .then(
          (summary) => send({ summary }),
          (error) => send({ error: toApiError(error) }),
        )
        .then(() => isRead && controller.close());
    },
    cancel: () => {
      isRead = false;
    },
  });
  // Compression and nginx would otherwise hold the lines back.
  const unbuffered = { "Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no" };
  return new Response(body, { headers: { "Content-Type": PROGRESS_MEDIA_TYPE, ...unbuffered } });
}
