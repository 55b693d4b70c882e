"use client";

import { type ReactNode, useState } from "react";
import { useReply } from "@/components/api/use-lookup";
import { Button } from "@/components/ui/button";
import { runsOf } from "@/lib/mail/abridge";
import { countOf } from "@/lib/text/count";

/** `wholeOf` is the id of the mail, when this is only a part of its text. */
type Props = { text: string; wholeOf?: number };

/** A mail's text as it was written, with quotes dimmed and long ones folded. */
export function MailText({ text, wholeOf }: Props): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const { result, error } = useReply("GET /messages/{id}", wholeOf && isAsked ? { id: wholeOf } : null);
  return (
    <div className="wrap-anywhere whitespace-pre-wrap font-mono text-xs leading-5 max-sm:[tab-size:2]">
      {runsOf(result?.body ?? text).map(({ quoted, folded, lines }, index) => (
        <div key={index} className={quoted ? "text-muted" : undefined}>
          {folded.length > 0 && (
            <details>
              <summary className="select-none font-sans">{countOf(folded.length, "quoted line")}</summary>
              {folded.join("\n")}
            </details>
          )}
          {lines.length > 0 && `${lines.join("\n")}\n`}
        </div>
      ))}
      {wholeOf && !result && (
        <Button small className="my-1 font-sans" disabled={isAsked} onClick={() => setAsked(true)}>
          {error ?? "Show the whole mail"}
        </Button>
      )}
    </div>
  );
}
