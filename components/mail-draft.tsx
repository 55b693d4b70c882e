"use client";

import { Mail } from "lucide-react";
import { type ReactNode, useState } from "react";
import { draftAsEml, draftAsMailto, draftAsText, draftForGit, type MailDraft } from "@/lib/mail/compose";
import { buttonClass, DownloadButton } from "./ui/button";
import { CopyButton } from "./ui/copy-button";
import { Textarea } from "./ui/field";
import { Facts } from "./ui/page";

/** Longer mailto addresses are cut short by some mail programs. */
const LONGEST_MAILTO = 1900;

/** A mail to edit, then copy, save or open. Oopsdesk never sends it. */
export function MailDraftView({ draft, fileName = "draft.eml" }: { draft: MailDraft; fileName?: string }): ReactNode {
  const [body, setBody] = useState(draft.body);
  const edited = { ...draft, body };
  const mailto = draftAsMailto(edited);
  const addresses = (list: MailDraft["to"]): string => list.map(({ address }) => address).join(", ");
  return (
    <div className="flex min-w-0 flex-col gap-3">
      <Facts
        facts={[
          ["To", addresses(draft.to)],
          ["Cc", addresses(draft.cc)],
          ["Subject", draft.subject],
          ["In-Reply-To", draft.inReplyTo],
        ]}
      />
      <Textarea
        aria-label="Mail text"
        className="font-mono text-xs"
        rows={Math.min(18, draft.body.split("\n").length + 1)}
        value={body}
        onChange={(event) => setBody(event.target.value)}
      />
      <div className="flex flex-wrap items-center gap-2">
        <CopyButton text={draftAsText(edited)} label="Copy mail" />
        <DownloadButton download={fileName} href={`data:message/rfc822,${encodeURIComponent(draftAsEml(edited))}`}>
          Save as .eml
        </DownloadButton>
        <DownloadButton
          download={fileName.replace(/\.eml$/, ".txt")}
          href={`data:text/plain;charset=utf-8,${encodeURIComponent(draftForGit(edited))}`}
        >
          For git send-email
        </DownloadButton>
        {mailto.length <= LONGEST_MAILTO && (
          <a className={buttonClass()} href={mailto}>
            <Mail /> Open in mail program
          </a>
        )}
        <span className="text-muted text-xs">Nothing is sent from here.</span>
      </div>
    </div>
  );
}
