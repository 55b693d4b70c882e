/** Reads what a model wrote. Models decorate any format with Markdown, so the markers are matched loosely. */

export type Edit = { file: string; search: string; replace: string };
export type ProposedPatch = { subject: string | null; explanation: string; edits: Edit[] };

const MAX_HYPOTHESIS_CHARACTERS = 4000;
const MAX_SUBJECT_CHARACTERS = 150;
const MAX_EDITS = 30;

const HYPOTHESIS_HEADING =
  /^[#*_ \t]{0,12}hypothesis[ \t#]{0,3}\d{0,2}[*_]{0,2}(?:[ \t]?[:.)-]|[ \t]*$)[*_ \t]{0,6}/gim;
const NUMBERED_ITEM = /^[#* ]{0,6}\d{1,2}[.)][*_]{0,2}[ \t]/gm;
const PATCH_HEADING = /^[#*_ \t]{0,12}patch[ \t#]{0,3}\d{1,2}\b/i;
const FIELD = /^[#*_ \t]{0,12}(subject|why|file)[*_]{0,2}:[*_]{0,2}(.*)$/i;
const BARE_PATH = /^[`*]{0,2}([\w./+-]{1,300}\.\w{1,3})[`*]{0,2}$/;
const SEARCH = /^<{5,9} ?SEARCH\s*$/;
const DIVIDER = /^={5,9}\s*$/;
const REPLACE = /^>{5,9} ?REPLACE\s*$/;

/** Reasoning models served locally put their thinking first, drafts of the answer included. */
function answerOf(reply: string): string {
  return (reply.split("</think>").at(-1) ?? "").replace(/\r\n?/g, "\n");
}

export function readHypotheses(reply: string, most: number): string[] {
  const answer = answerOf(reply);
  const headed = answer.split(HYPOTHESIS_HEADING);
  const parts = (headed.length > 1 ? headed : answer.split(NUMBERED_ITEM)).slice(1);
  const hypotheses = parts.map((part) => part.trim().slice(0, MAX_HYPOTHESIS_CHARACTERS)).filter(Boolean);
  return [...new Set(hypotheses)].slice(0, most);
}

/** The position of the chosen hypothesis, from 0. The last choice counts, since a model may change its mind. */
export function readChoice(reply: string, count: number): number | null {
  const answer = answerOf(reply).trim();
  const choices = [...answer.matchAll(/\bchoice\b[*_:\s]{0,8}(?:hypothesis\s)?#?(\d+)/gi)];
  const number = Number(choices.at(-1)?.[1] ?? answer.match(/^(?:hypothesis )?(\d)\.?$/i)?.[1]);
  return number >= 1 && number <= count ? number - 1 : null;
}

/** The block that opens at `start`, and its last line; null if it is cut off or malformed. */
function readBlock(lines: string[], start: number): { search: string; replace: string; end: number } | null {
  let divider = -1;
  for (let end = start + 1; end < lines.length; end++) {
    const line = lines[end] ?? "";
    if (SEARCH.test(line)) return null;
    if (divider < 0 && DIVIDER.test(line)) divider = end;
    if (!REPLACE.test(line)) continue;
    if (divider < 0) return null;
    return {
      search: lines.slice(start + 1, divider).join("\n"),
      replace: lines.slice(divider + 1, end).join("\n"),
      end,
    };
  }
  return null;
}

/** A patch with a broken block is dropped whole: half of a fix is worse than none. */
export function readPatches(reply: string, most: number): ProposedPatch[] {
  const lines = answerOf(reply).split("\n");
  let patch: ProposedPatch = { subject: null, explanation: "", edits: [] };
  const patches = new Set([patch]);
  let file = "";
  let explaining = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const [, field, value = ""] = line.match(FIELD) ?? [];
    const path =
      field?.toLowerCase() === "file" ? value.trim().replace(/^[`"]|[`"]$/g, "") : line.trim().match(BARE_PATH)?.[1];
    if (PATCH_HEADING.test(line)) {
      patch = { subject: null, explanation: "", edits: [] };
      patches.add(patch);
      explaining = false;
    } else if (SEARCH.test(line)) {
      const block = readBlock(lines, index);
      if (block && patch.edits.length < MAX_EDITS)
        patch.edits.push({ file, search: block.search, replace: block.replace });
      else patches.delete(patch);
      index = block?.end ?? index;
      explaining = false;
    } else if (path) {
      file = path;
      explaining = false;
    } else if (field?.toLowerCase() === "subject") {
      patch.subject =
        value
          .trim()
          .replace(/^\[PATCH[^\]]*\]\s*/, "")
          .slice(0, MAX_SUBJECT_CHARACTERS) || null;
    } else if (field || (explaining && !line.startsWith("```"))) {
      patch.explanation += `${field ? value.trim() : line}\n`;
      explaining = true;
    }
  }
  return [...patches]
    .filter(({ edits }) => edits.length > 0)
    .slice(0, most)
    .map((kept) => ({ ...kept, explanation: kept.explanation.trim().slice(0, MAX_HYPOTHESIS_CHARACTERS) }));
}
