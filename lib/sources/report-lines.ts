import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { readDate } from "@/lib/csv/dates";
import { messageOf } from "@/lib/errors";
import type { InputFile } from "@/lib/input/input-file";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import type { OpenedInput, Rejection } from "@/lib/input/open-paths";
import type { InputLine } from "@/lib/input/split-lines";
import { KINDS } from "@/lib/suggestions/specimen";
import { decodeText } from "@/lib/text/decode";

function toDate(text: string, context: z.RefinementCtx): Date | null {
  try {
    return text.trim() ? readDate(text) : null;
  } catch (error) {
    // Unlike a sheet's rows, each line is read by itself.
    context.addIssue(`cannot be read: ${messageOf(error).replace(/, and no other date tells|\.$/g, "")}`);
    return null;
  }
}

/** A title that was copied from a terminal or typed on a Mac must give the same words. */
function plainTitle(title: string): string {
  return stripVTControlCharacters(title).normalize();
}

export const reportLine = z.object(
  {
    id: z.union([z.string().min(1, "is empty"), z.int("is not a whole number")], "must be a string or a whole number"),
    report: z.string("must be the crash's text"),
    title: z.string("must be a string").transform(plainTitle).nullish(),
    date: z.string("must be a string, like 2026-05-08").transform(toDate).nullish(),
  },
  'Each line must be one JSON object with "id" and "report".',
);

export type ReportLine = z.infer<typeof reportLine>;

export const matchLine = z.object(
  {
    ...reportLine.omit({ report: true }).shape,
    kind: z.enum(KINDS, 'must be "crash", "patch" or "words"'),
    text: z.string("must be the crash, the commit message or the description"),
    diff: z.string("must be a string").nullish(),
    ask: z.boolean("must be true or false").nullish(),
  },
  'Each line must be one JSON object with "id", "kind" and "text".',
);

export type MatchLine = z.infer<typeof matchLine>;

/** Returns the line, the reason why it cannot be read, or null when it is blank. */
function readLine<Line>({ bytes, tooLong }: InputLine, schema: z.ZodType<Line>): Line | string | null {
  if (tooLong) return `The line is over the limit of ${formatBytes(LIMITS.itemBytes)}.`;
  const text = decodeText(bytes).trim();
  if (!text) return null;
  try {
    const { data, error } = schema.safeParse(JSON.parse(text));
    if (!error) return data;
    return error.issues.map(({ path, message }) => (path[0] ? `"${String(path[0])}" ${message}.` : message)).join(" ");
  } catch (error) {
    return `The line is not JSON: ${messageOf(error)}.`;
  }
}

function wrongFormat(file: InputFile): string | null {
  const head = file.headText.trimStart();
  if (/^\[\s*\{/.test(head)) return "This is one JSON array. Give one object a line: jq -c '.[]' converts it.";
  if (head.includes('{"') || /^\{.*\}/m.test(head) || !head) return null;
  return "This is not JSON Lines. Give one object a line.";
}

/** The input of `oopsdesk dedup` or `match`. A line that cannot be used is reported, and the rest are still read. */
export async function* readReportLines<Line extends Pick<ReportLine, "id"> = ReportLine>(
  inputs: AsyncIterable<OpenedInput>,
  schema = reportLine as z.ZodType as z.ZodType<Line>,
): AsyncGenerator<{ line: Line } | { rejection: Rejection }> {
  const placeOfId = new Map<string, string>();
  for await (const input of inputs) {
    if ("rejection" in input) yield input;
    if (!("file" in input)) continue;
    const file = input.file.name;
    const reason = wrongFormat(input.file);
    if (reason) {
      yield { rejection: { file, reason } };
      continue;
    }
    for await (const inputLine of input.file.textLines()) {
      const line = readLine(inputLine, schema);
      if (line === null) continue;
      const where = { file, line: inputLine.number };
      const earlier = typeof line === "string" ? undefined : placeOfId.get(String(line.id));
      if (typeof line === "string") yield { rejection: { ...where, reason: line } };
      else if (earlier)
        yield { rejection: { ...where, reason: `The id "${line.id}" was already used at ${earlier}.` } };
      else {
        placeOfId.set(String(line.id), `${file}:${inputLine.number}`);
        yield { line };
      }
    }
  }
}
