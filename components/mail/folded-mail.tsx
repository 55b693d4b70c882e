"use client";

import type { ReactNode } from "react";
import { DeleteButton } from "@/components/removal/removal-dialog";
import { OutsideLink } from "@/components/ui/outside-link";
import { Time } from "@/components/ui/time";
import { archiveUrl } from "@/lib/mail/archive";
import type { ThreadMail } from "@/lib/services/mail/mail-threads";
import { countOf } from "@/lib/text/count";
import { MailText } from "./mail-text";

const DEEPEST_INDENT = 6;

type Props = {
  mail: Omit<ThreadMail, "sender" | "postingId" | "references"> & { isAbridged: boolean };
  isOpen: boolean;
  badges: ReactNode;
  canDelete: boolean;
  children?: ReactNode;
};

/** One mail of a thread: a line that says who wrote and when, which opens to the text. */
export function FoldedMail({ mail, isOpen, badges, canDelete, children }: Props): ReactNode {
  return (
    <details
      data-mail
      open={isOpen}
      className="border-t first:border-t-0"
      style={{ paddingLeft: `${Math.min(mail.depth, DEEPEST_INDENT) * 1.5}%` }}
    >
      <summary className="px-3 py-2 -outline-offset-2">
        <span className="inline-flex max-w-[calc(100%-1.5rem)] flex-wrap items-center gap-x-2 align-top">
          <span className="wrap-anywhere font-semibold" title={mail.fromAddress}>
            {mail.fromName || mail.fromAddress}
          </span>
          {badges}
          <span className="text-muted text-xs">
            <Time exact at={mail.sentAt} />
            {mail.body && ` · ${countOf(mail.unquotedWords, "word")}`}
          </span>
        </span>
      </summary>
      {/* The anchor is inside, so that a link to a folded reply opens it. */}
      <div id={`message-${mail.id}`} className="mr-3 mb-3 ml-3.5 scroll-mt-10 border-l pl-3">
        {children}
        <div data-reply={mail.id}>
          <MailText text={mail.body} wholeOf={mail.isAbridged ? mail.id : undefined} />
        </div>
        <div className="mt-1 flex items-center gap-2 text-xs">
          {archiveUrl(mail.messageId) && <OutsideLink href={archiveUrl(mail.messageId)}>On lore</OutsideLink>}
          {canDelete && (
            <DeleteButton noun="mail" route="DELETE /mail/{messageId}" input={{ messageId: mail.messageId }} />
          )}
        </div>
      </div>
    </details>
  );
}
