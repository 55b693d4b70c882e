import { isJsonLog } from "@/lib/console/escapes";
import { Refusal } from "@/lib/errors";
import { isJsonLines, JSON_LINES_SOURCE, readJsonLines } from "@/lib/sources/json-lines";
import { decodeText, looksBinary } from "@/lib/text/decode";
import type { FileFormat } from "../format";

const OTHER_ARCHIVES: [signature: RegExp, name: string][] = [
  [/^504b0304/, "a zip archive"],
  [/^fd377a585a/, "xz-compressed"],
  [/^28b52ffd/, "zstd-compressed"],
  [/^425a683/, "bzip2-compressed"],
  [/^.{514}7573746172/, "a tar archive"],
];

export const jsonLines: FileFormat = {
  recognises: (file) => isJsonLines(file) && !isJsonLog(file.headText),
  async import(file, sink): Promise<void> {
    for await (const item of readJsonLines(file)) {
      const place = { file: file.name, line: item.line };
      if ("reason" in item) sink.reject({ ...place, reason: item.reason });
      else await sink.addRecord(item.record, { ...place, source: JSON_LINES_SOURCE, keepUnrecognised: true });
    }
  },
};

/** Says why a file that holds no text cannot be read. */
export const unreadable: FileFormat = {
  recognises: (file) => describeUnreadable(file.head, file.size) !== undefined,
  async import(file): Promise<void> {
    throw new Refusal("invalid_input", describeUnreadable(file.head, file.size) ?? "");
  },
};

function describeUnreadable(head: Buffer, size: number): string | undefined {
  const archive = OTHER_ARCHIVES.find(([signature]) => signature.test(head.toString("hex", 0, 300)));
  if (archive) return `The file is ${archive[1]}. Unpack it first; only gzip is read directly.`;
  if (looksBinary(head)) return "The file is binary, not text. For a vmcore, save the output of vmcore-dmesg.";
  return size === head.length && !decodeText(head).trim() ? "The file is empty." : undefined;
}

/** Any other text is read as a console log. */
export const consoleLog: FileFormat = {
  recognises: () => true,
  async import(file, sink): Promise<void> {
    await sink.addRecord(
      { logs: [{ bytes: await file.bytes(), date: sink.options.date }] },
      { file: file.name, source: "log" },
    );
  },
};
