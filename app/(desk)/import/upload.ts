import { requestApi } from "@/components/api/call-api";
import { apiAddress, PROGRESS_MEDIA_TYPE } from "@/lib/api/address";
import type { ImportEvent } from "@/lib/api/import-reply";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import type { ImportProgress } from "@/lib/services/import/run-import";
import type { ImportSummary } from "@/lib/services/reports/import-sink";

/** Room for the form's own headers around each file. */
const BYTES_PER_PART = 1024;

function refuseOversized(files: File[]): void {
  const bytes = files.reduce((sum, file) => sum + file.size + BYTES_PER_PART, 0);
  if (bytes <= LIMITS.uploadBytes) return;
  const what = files.length === 1 ? `${files[0]?.name} is` : "These files are";
  throw new Error(
    `${what} ${formatBytes(bytes)}; an upload may be ${formatBytes(LIMITS.uploadBytes)}. Compress with gzip, or use \`oopsdesk import\`.`,
  );
}

export async function upload(
  files: File[],
  { keepUnrecognised, isPrivate, date }: { keepUnrecognised: boolean; isPrivate: boolean; date: string },
  onProgress: (progress: ImportProgress) => void,
): Promise<ImportSummary> {
  refuseOversized(files);
  const body = new FormData();
  for (const file of files) body.append("file", file);
  const visibility = isPrivate ? "private" : "team";
  const address = apiAddress("POST /reports", { keepUnrecognised, visibility, date });
  const response = await requestApi(address, { method: "POST", body, headers: { Accept: PROGRESS_MEDIA_TYPE } });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const readMore = (): Promise<string | undefined> | undefined =>
    reader?.read().then(
      ({ value }) => value,
      () => undefined,
    );
  let unfinished = "";
  for (let text = await readMore(); text !== undefined; text = await readMore()) {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const event of lines.map((line): ImportEvent => JSON.parse(line))) {
      if ("summary" in event) return event.summary;
      if ("error" in event) throw new Error(event.error.message);
      onProgress(event.progress);
    }
  }
  throw new Error("The connection broke before the import ended. What went in is kept, and importing again is safe.");
}
