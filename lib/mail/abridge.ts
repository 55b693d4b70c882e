import { countOf } from "@/lib/text/count";
import { cutToWeight, fairShare, textWeight } from "@/lib/text/page-weight";
import { isQuoted } from "./quotes";

/** The end of a quote is what the reply is about, so that much stays in view. */
const QUOTE_LINES_SHOWN = 8;
const RUN_WEIGHT = 40;

/** `folded` are the first lines of a long quote. */
export type Run = { quoted: boolean; folded: string[]; lines: string[] };

/** A mail's text as stretches of quotes and of its own words. */
export function runsOf(text: string): Run[] {
  const runs: Run[] = [];
  for (const line of text.trimEnd().split("\n")) {
    const quoted = isQuoted(line);
    if (runs.at(-1)?.quoted !== quoted) runs.push({ quoted, folded: [], lines: [] });
    runs.at(-1)?.lines.push(line);
  }
  for (const run of runs.filter(({ quoted, lines }) => quoted && lines.length > QUOTE_LINES_SHOWN + 2)) {
    run.folded = run.lines.splice(0, run.lines.length - (run === runs.at(-1) ? 0 : QUOTE_LINES_SHOWN));
  }
  return runs;
}

/** Makes the texts of one page fit in it. The longest lose their folded quotes, and then their ends. */
export function abridged<Mail extends { body: string }>(
  mails: Mail[],
  room: number,
): (Mail & { isAbridged: boolean })[] {
  const weights = mails.map(({ body }) =>
    body.length > room ? room + 1 : textWeight(body) + RUN_WEIGHT * runsOf(body).length,
  );
  const share = fairShare(weights, room);
  return mails.map((mail, index) => {
    if ((weights[index] ?? 0) <= share) return { ...mail, isAbridged: false };
    const kept = runsOf(mail.body.slice(0, 1_000_000)).flatMap(({ folded, lines }) =>
      folded.length > 0 ? [`> [${countOf(folded.length, "quoted line")}]`, ...lines] : lines,
    );
    return { ...mail, body: cutToWeight(kept.join("\n"), share, RUN_WEIGHT / 2), isAbridged: true };
  });
}
