import Link from "next/link";
import type { ReactNode } from "react";
import { diffHref } from "@/components/diff/diff-mark";
import { DeleteButton } from "@/components/removal/removal-dialog";
import { Badge } from "@/components/ui/badge";
import { OutsideLink } from "@/components/ui/outside-link";
import { EmptyState, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { groupBy, unique } from "@/lib/collections";
import { archiveUrl } from "@/lib/mail/archive";
import { unquotedText } from "@/lib/mail/quotes";
import { parseSubject } from "@/lib/series/subject";
import { isBareApproval, reviewTags } from "@/lib/series/trailers";
import { getDiscussion, type Reply } from "@/lib/services/series/get-discussion";
import type { SeriesVersion } from "@/lib/services/series/get-series";
import { countOf } from "@/lib/text/count";
import { MailText } from "./mail-text";
import type { SectionProps } from "./section";
import { StepKeys } from "./step-keys";

const REPLIES_PER_PAGE = 200;
const DEEPEST_INDENT = 6;

function ReplyView({
  reply,
  posting,
  canDelete,
}: {
  reply: Reply;
  posting: SeriesVersion;
  canDelete: boolean;
}): ReactNode {
  const written = reply.sender === "reviewer" ? unquotedText(reply.body) : "";
  const tags = unique(reviewTags(written).map(({ name }) => name));
  return (
    <details
      data-mail
      open={reply.sender !== "bot" && !isBareApproval(written, reply.fromName)}
      className="border-t first:border-t-0"
      style={{ paddingLeft: `${Math.min(reply.depth, DEEPEST_INDENT) * 1.5}%` }}
    >
      <summary className="px-3 py-2 -outline-offset-2">
        <span className="inline-flex max-w-[calc(100%-1.5rem)] flex-wrap items-center gap-x-2 align-top">
          <span className="wrap-anywhere font-semibold" title={reply.fromAddress}>
            {reply.fromName || reply.fromAddress}
          </span>
          {reply.sender !== "reviewer" && <Badge>{reply.sender}</Badge>}
          {tags.map((name) => (
            <Badge key={name} tone={name.startsWith("Na") ? "bad" : "good"}>
              {name}
            </Badge>
          ))}
          {reply.messageId === posting.appliedMessageId && <Badge tone="good">Applied</Badge>}
          <span className="text-muted text-xs">
            <Time exact at={reply.sentAt} /> · {countOf(reply.unquotedWords, "word")}
          </span>
        </span>
      </summary>
      {/* The anchor is inside, so that a link to a folded reply opens it. */}
      <div id={`message-${reply.id}`} className="mr-3 mb-3 ml-3.5 scroll-mt-10 border-l pl-3">
        <div data-reply={reply.id}>
          <MailText text={reply.body} />
        </div>
        <div className="mt-1 flex items-center gap-2 text-xs">
          {archiveUrl(reply.messageId) && <OutsideLink href={archiveUrl(reply.messageId)}>On lore</OutsideLink>}
          {canDelete && <DeleteButton noun="mail" path={`/mail/${encodeURIComponent(reply.messageId)}`} />}
        </div>
      </div>
    </details>
  );
}

export async function Discussion({
  section,
  posting,
  page,
}: {
  section: SectionProps;
  posting: SeriesVersion;
  page: number;
}): Promise<ReactNode> {
  const { items, ...paging } = await getDiscussion(section.viewer.db, posting.id, { page, perPage: REPLIES_PER_PAGE });
  if (paging.total === 0) {
    return (
      <Panel>
        <EmptyState title="No replies to this version" description="Replies appear here when their mail is imported." />
      </Panel>
    );
  }
  const heading = (patchNumber: number | null): string =>
    patchNumber === null
      ? "On the cover letter"
      : posting.patchCount > 1
        ? `On patch ${patchNumber}/${posting.patchCount}`
        : "Replies";
  return (
    <>
      <StepKeys selector="[data-mail][open]" noun="unfolded reply" next="Shift+J" previous="Shift+K" />
      {[...groupBy(items, ({ patchNumber }) => patchNumber)].map(([patchNumber, replies]) => (
        <Panel
          key={patchNumber}
          flush
          className="wrap-anywhere"
          title={heading(patchNumber)}
          description={parseSubject(replies[0]?.subject ?? "").title}
          actions={
            patchNumber !== null && (
              <Link
                prefetch={false}
                className="link text-xs"
                href={diffHref(section.seriesId, posting.id, { patch: patchNumber })}
              >
                Read the patch
              </Link>
            )
          }
        >
          {replies.map((reply) => (
            <ReplyView
              key={reply.id}
              reply={reply}
              posting={posting}
              canDelete={section.viewer.actor.role === "admin"}
            />
          ))}
        </Panel>
      ))}
      <Pagination {...paging} />
    </>
  );
}
