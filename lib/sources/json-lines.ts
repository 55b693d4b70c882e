import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { messageOf } from "@/lib/errors";
import { COMMIT_HASH } from "@/lib/identity/commit";
import type { InputFile } from "@/lib/input/input-file";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import { DAY_MS, parseIsoDate } from "@/lib/text/dates";
import { decodeText, storable } from "@/lib/text/decode";
import type { BugRecord, CommitRef, EvidenceRecord } from "./bug-record";

export const JSON_LINES_SOURCE = "jsonl";

export type JsonLinesItem = { line: number; record: BugRecord } | { line: number; reason: string };

const SYZBOT_ID = /^(?:[0-9a-f]{20}|[0-9a-f]{40})$/;
const FIRST_KERNEL_YEAR = 1991;
/** syzbot prints its labels among its subsystems. */
const SYZBOT_LABEL = /:|^missing-backport$|^no-reminders$/;

/** Exports write a missing value as null or as "". */
function optional<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> {
  return z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional());
}

const text = z.string({ error: "must be text" }).transform((value) => storable(value).trim());

const date = z.string({ error: "must be a date in text, such as 2026-03-14" }).transform((value, context) => {
  const parsed = parseIsoDate(value);
  if (parsed && parsed.getUTCFullYear() >= FIRST_KERNEL_YEAR) return parsed;
  context.addIssue(`${JSON.stringify(value.slice(0, 40))} is not a date such as 2026-03-14 or 2026-03-14T09:26:00Z`);
  return z.NEVER;
});

const commit = z.object(
  {
    hash: optional(
      text
        .transform((hash) => hash.toLowerCase())
        .refine((hash) => COMMIT_HASH.test(hash), "must be 7 or more hex digits"),
    ),
    title: optional(text),
    date: optional(date),
  },
  { error: "must be an object with a hash or a title" },
);

const lineSchema = z.object(
  {
    report: z.string({ error: "is missing or is not text" }).refine((report) => storable(report).trim(), "is empty"),
    id: optional(
      z
        .union([text, z.int().transform(String)], { error: "must be text" })
        .refine((id) => id.length <= 200, "is over 200 characters"),
    ),
    title: optional(text),
    date: optional(date),
    subsystems: optional(
      z.array(
        text.refine((name) => name.length <= 60, "is over 60 characters"),
        { error: "must be a list" },
      ),
    ),
    fixCommits: optional(z.array(commit, { error: "must be a list" })),
    fixEvidence: optional(
      z.enum(["posted", "merged", "command", "dashboard"], { error: "must be posted, merged, command or dashboard" }),
    ),
    causeCommit: optional(commit),
    dupOf: optional(text),
  },
  { error: "must be a JSON object" },
);

const namesCommit = (ref: CommitRef | undefined): ref is CommitRef => Boolean(ref?.hash || ref?.title);

function toRecord(row: z.output<typeof lineSchema>): BugRecord {
  const source = JSON_LINES_SOURCE;
  const evidence: EvidenceRecord[] = (row.fixCommits ?? [])
    .filter(namesCommit)
    .map((fix) => ({ kind: "fix", commit: fix, basis: row.fixEvidence ?? "merged", source }));
  if (namesCommit(row.causeCommit))
    evidence.push({ kind: "cause", commit: row.causeCommit, basis: "reported", source });
  if (row.dupOf) evidence.push({ kind: "dup", title: row.dupOf, source });
  const subsystems = (row.subsystems ?? [])
    .map((name) => name.toLowerCase())
    .filter((name) => name && !SYZBOT_LABEL.test(name));
  if (subsystems.length > 0) evidence.push({ kind: "subsystems", subsystems, source });
  const isSyzbot = SYZBOT_ID.test(row.id?.toLowerCase() ?? "");
  return {
    outsideIds: row.id
      ? [isSyzbot ? { source: "syzbot", id: row.id.toLowerCase() } : { source: "other", id: row.id }]
      : [],
    title: row.title,
    logs: [{ bytes: Buffer.from(row.report), date: row.date }],
    evidence,
  };
}

function readValue(value: unknown, line: number, label = ""): JsonLinesItem {
  const parsed = lineSchema.safeParse(value);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0] as z.core.$ZodIssue;
    return { line, reason: `${label}${path.length > 0 ? `"${path.join(".")}"` : "Each record"} ${message}.` };
  }
  // A mistyped year would keep its bug at the top of every list.
  if (parsed.data.date && +parsed.data.date > Date.now() + 2 * DAY_MS) {
    return { line, reason: `${label}"date" ${parsed.data.date.toISOString().slice(0, 10)} is in the future.` };
  }
  return { line, record: toRecord(parsed.data) };
}

/** Any JSON that no more specific format has claimed, so that a wrong one is told what it lacks. */
export function isJsonLines(file: InputFile): boolean {
  const head = file.headText;
  return /^\s*(?:\[\s*)?\{\s*["}]/.test(head) || /^\{.*"report"\s*:/m.test(head);
}

/** The same records as one JSON array or as indented objects, which is how `jq` writes them. */
async function* readDocument(file: InputFile): AsyncGenerator<JsonLinesItem> {
  const content = await file.text();
  let values: unknown[];
  try {
    values = JSON.parse(/^\s*\[/.test(content) ? content : `[${content.replace(/^\}(?=\s*^\{)/gm, "},")}]`);
  } catch (error) {
    const position = Number(/position (\d+)/.exec(messageOf(error))?.[1] ?? content.length);
    yield {
      line: content
        .slice(0, position)
        .trimEnd()
        .split(/\r\n?|\n/).length,
      reason: describeBrokenJson(error),
    };
    return;
  }
  for (const [index, value] of values.entries()) yield readValue(value, 1, `Record ${index + 1}: `);
}

function describeBrokenJson(error: unknown): string {
  const cutShort = /Unterminated|Unexpected end/.test(messageOf(error));
  return cutShort ? "The JSON is cut short." : `This is not valid JSON: ${messageOf(error).slice(0, 120)}.`;
}

export async function* readJsonLines(file: InputFile): AsyncGenerator<JsonLinesItem> {
  if (/^\s*(?:\[|\{[ \t]*[\r\n])/.test(file.headText)) return yield* readDocument(file);
  for await (const { number, bytes, tooLong } of file.textLines()) {
    const content = decodeText(bytes).trim();
    if (tooLong) yield { line: number, reason: `The line is over the limit of ${formatBytes(LIMITS.itemBytes)}.` };
    if (!content) continue;
    let value: unknown;
    try {
      value = JSON.parse(content);
    } catch (error) {
      yield { line: number, reason: describeBrokenJson(error) };
      continue;
    }
    const item = readValue(value, number);
    // A console's stray bytes do no harm in a report, but a title names the bug for good.
    const isGarbled = "record" in item && item.record.title?.includes("\uFFFD") && !isUtf8(bytes);
    yield isGarbled ? { line: number, reason: '"title" is not UTF-8. Save the file as UTF-8.' } : item;
  }
}
