import type { ReactNode } from "react";
import { diffHref } from "@/components/diff/diff-mark";
import { FoldedMail } from "@/components/mail/folded-mail";
import { TagBadges } from "@/components/mail/mail-thread";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { EmptyState, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { StepKeys } from "@/components/ui/step-keys";
import { groupBy } from "@/lib/collections";
import { abridged } from "@/lib/mail/abridge";
import { unquotedText } from "@/lib/mail/quotes";
import { parseSubject } from "@/lib/series/subject";
import { isBareApproval } from "@/lib/series/trailers";
import { getDiscussion, type Reply } from "@/lib/services/series/get-discussion";
import type { SeriesVersion } from "@/lib/services/series/get-series";
import type { SectionProps } from "./section";

const REPLIES_PER_PAGE = 75;
const TEXT_ROOM = 190_000;

function ReplyView({
  reply: { references: _, whole, ...reply },
  posting,
  canDelete,
}: {
  reply: Reply & { isAbridged: boolean; whole: string };
  posting: SeriesVersion;
  canDelete: boolean;
}): ReactNode {
  const written = reply.sender === "reviewer" ? unquotedText(whole) : "";
  return (
    <FoldedMail
      mail={reply}
      isOpen={reply.sender !== "bot" && !isBareApproval(written, reply.fromName)}
      canDelete={canDelete}
      badges={
        <>
          {reply.sender !== "reviewer" && <Badge>{reply.sender}</Badge>}
          <TagBadges written={written} />
          {reply.messageId === posting.appliedMessageId && <Badge tone="good">Applied</Badge>}
        </>
      }
    />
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
  const shown = abridged(
    items.map((reply) => ({ ...reply, whole: reply.body })),
    TEXT_ROOM,
  );
  const heading = (patchNumber: number | null): string =>
    patchNumber === null
      ? "On the cover letter"
      : posting.patchCount > 1
        ? `On patch ${patchNumber}/${posting.patchCount}`
        : "Replies";
  return (
    <>
      <StepKeys selector="[data-mail][open]" noun="unfolded reply" next="Shift+J" previous="Shift+K" />
      {[...groupBy(shown, ({ patchNumber }) => patchNumber)].map(([patchNumber, replies]) => (
        <Panel
          key={patchNumber}
          flush
          className="wrap-anywhere"
          title={heading(patchNumber)}
          description={parseSubject(replies[0]?.subject ?? "").title}
          actions={
            patchNumber !== null && (
              <Link className="link text-xs" href={diffHref(section.seriesId, posting.id, { patch: patchNumber })}>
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
