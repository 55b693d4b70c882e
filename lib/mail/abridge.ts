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

function withoutFolded(body: string): string {
  const lines = runsOf(body.slice(0, 1_000_000)).flatMap(({ folded, lines }) =>
    folded.length > 0 ? [`> [${countOf(folded.length, "quoted line")}]`, ...lines] : lines,
  );
  return lines.join("\n");
}

/** Shortens those that weigh more than their share of the room. */
function fitted(bodies: string[], room: number, shorten: (body: string, share: number) => string): string[] {
  const weights = bodies.map((body) =>
    body.length > room ? room + 1 : textWeight(body) + RUN_WEIGHT * runsOf(body).length,
  );
  const share = fairShare(weights, room);
  return bodies.map((body, index) => ((weights[index] ?? 0) > share ? shorten(body, share) : body));
}

/** Makes the texts of one page fit in it. The longest lose their folded quotes, and only if that is not enough their ends. */
export function abridged<Mail extends { body: string }>(
  mails: Mail[],
  room: number,
): (Mail & { isAbridged: boolean })[] {
  const whole = mails.map(({ body }) => body);
  const bodies = fitted(fitted(whole, room, withoutFolded), room, (body, share) =>
    cutToWeight(body, share, RUN_WEIGHT / 2),
  );
  return mails.map((mail, index) => {
    const body = bodies[index] ?? "";
    return { ...mail, body, isAbridged: body.trimEnd() !== mail.body.trimEnd() };
  });
}
