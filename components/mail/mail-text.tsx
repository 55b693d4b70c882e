import type { ReactNode } from "react";
import { isQuoted } from "@/lib/mail/quotes";
import { countOf } from "@/lib/text/count";

/** The end of a quote is what the reply is about, so that much stays in view. */
const QUOTE_LINES_SHOWN = 8;

function runsOf(text: string): { quoted: boolean; lines: string[] }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (const line of text.trimEnd().split("\n")) {
    const quoted = isQuoted(line);
    if (runs.at(-1)?.quoted !== quoted) runs.push({ quoted, lines: [] });
    runs.at(-1)?.lines.push(line);
  }
  return runs;
}

function Quote({ lines, isAnswered }: { lines: string[]; isAnswered: boolean }): ReactNode {
  const hidden = lines.length <= QUOTE_LINES_SHOWN + 2 ? 0 : lines.length - (isAnswered ? QUOTE_LINES_SHOWN : 0);
  return (
    <div className="text-muted">
      {hidden > 0 && (
        <details>
          <summary className="select-none font-sans">{countOf(hidden, "quoted line")}</summary>
          {lines.slice(0, hidden).join("\n")}
        </details>
      )}
      {lines.slice(hidden).join("\n")}
    </div>
  );
}

/** A mail's text as it was written, with quotes dimmed and long ones folded. */
export function MailText({ text }: { text: string }): ReactNode {
  const runs = runsOf(text);
  return (
    <div className="wrap-anywhere whitespace-pre-wrap font-mono text-xs leading-5 max-sm:[tab-size:2]">
      {runs.map(({ quoted, lines }, index) =>
        quoted ? (
          <Quote key={index} lines={lines} isAnswered={index < runs.length - 1} />
        ) : (
          <div key={index}>{`${lines.join("\n")}\n`}</div>
        ),
      )}
    </div>
  );
}
