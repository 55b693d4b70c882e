import type { ReactNode } from "react";
import { DraftReviewProvider } from "@/components/review/draft-review";
import { RepliesButton } from "@/components/review/review-replies";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { formatMinutes } from "@/lib/cost/duration";
import { SERIES_STATES } from "@/lib/series/state";
import { can } from "@/lib/services/actor";
import { guidedSubsystems } from "@/lib/services/guidance/guidance";
import { mayWithdraw } from "@/lib/services/own-records";
import { listReviews } from "@/lib/services/reviews/record-review";
import { draftComments } from "@/lib/services/reviews/review-comments";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "../section";
import { ReviewForm, WithdrawReview } from "./review-form";

/** Gives the diff and the review form the reader's draft. */
export async function Reviewing({
  viewer: { db, actor },
  postingId,
  children,
}: SectionProps & { children: ReactNode }): Promise<ReactNode> {
  if (!can(actor, "maintainer")) return children;
  return (
    <DraftReviewProvider key={postingId} postingId={postingId} initial={await draftComments(db, actor, postingId)}>
      {children}
    </DraftReviewProvider>
  );
}

export async function ReviewPanel({ viewer: { db, actor }, postingId }: SectionProps): Promise<ReactNode> {
  const [{ version, patchNumbers, reviews }, guided] = await Promise.all([
    listReviews(db, postingId),
    guidedSubsystems(db, postingId),
  ]);
  const guidanceLinks = guided.map((subsystem) => (
    <Link key={subsystem} href={`/settings/guidance/${subsystem}`} className="link text-xs">
      {subsystem} guidance
    </Link>
  ));
  return (
    <Panel id="review" title={`Review of v${version}`} actions={guidanceLinks}>
      <div className="flex flex-col gap-3">
        {can(actor, "maintainer") ? (
          <ReviewForm key={postingId} postingId={postingId} userId={actor.userId} patchNumbers={patchNumbers} />
        ) : (
          reviews.length === 0 && <p className="text-muted">No outcome is recorded for this version.</p>
        )}
        {reviews.map((review) => (
          <article key={review.id} className="wrap-anywhere flex flex-col gap-0.5 not-first:border-t not-first:pt-2">
            <div className="flex items-center justify-between gap-2">
              <span className="font-medium">
                {SERIES_STATES[review.outcome]}
                {review.minutes !== null && ` · ${formatMinutes(review.minutes)}`}
              </span>
              <span className="flex gap-1">
                {(review.closing || review.commentCount > 0) && <RepliesButton reviewId={review.id} />}
                {mayWithdraw(actor, review) && <WithdrawReview reviewId={review.id} />}
              </span>
            </div>
            <p className="text-muted text-xs">
              {review.actorName}, <Time at={review.createdAt} />
              {review.patchNumbers.length > 0 &&
                patchNumbers.length > 1 &&
                `, read ${review.patchNumbers.length} of ${patchNumbers.length} patches`}
              {review.commentCount > 0 && `, ${countOf(review.commentCount, "comment")}`}
              {(review.closing || review.commentCount > 0) &&
                (review.sentAt ? ". Seen on the list." : ". Not seen on the list yet.")}
            </p>
            {review.note && <p className="whitespace-pre-wrap">{review.note}</p>}
            {(review.followUp || review.followUpMinutes !== null) && (
              <p className="whitespace-pre-wrap">
                <span className="text-muted">
                  Follow-up{review.followUpMinutes !== null && ` (${formatMinutes(review.followUpMinutes)})`}
                </span>{" "}
                {review.followUp}
              </p>
            )}
          </article>
        ))}
      </div>
    </Panel>
  );
}
