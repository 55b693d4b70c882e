import Link from "next/link";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { formatMinutes } from "@/lib/cost/duration";
import { SERIES_STATES } from "@/lib/series/state";
import { can } from "@/lib/services/actor";
import { guidedSubsystems } from "@/lib/services/guidance/guidance";
import { mayWithdraw } from "@/lib/services/reviews/own-records";
import { listReviews } from "@/lib/services/reviews/record-review";
import type { SectionProps } from "../section";
import { ReviewForm } from "./review-form";

export async function ReviewPanel({ viewer: { db, actor }, postingId }: SectionProps): Promise<ReactNode> {
  const [{ version, patchNumbers, reviews }, guided] = await Promise.all([
    listReviews(db, postingId),
    guidedSubsystems(db, postingId),
  ]);
  const guidanceLinks = guided.map((subsystem) => (
    <Link key={subsystem} href={`/settings/guidance/${subsystem}`} prefetch={false} className="link text-xs">
      {subsystem} guidance
    </Link>
  ));
  return (
    <Panel id="review" title={`Review of v${version}`} actions={guidanceLinks}>
      <div className="flex flex-col gap-3">
        {can(actor, "maintainer") ? (
          <ReviewForm key={postingId} postingId={postingId} patchNumbers={patchNumbers} />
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
              {mayWithdraw(actor, review) && (
                <ApiButton
                  small
                  variant="quiet"
                  method="DELETE"
                  path={`/reviews/${review.id}`}
                  confirm="Withdraw this review and its minutes?"
                  done="Review withdrawn."
                >
                  Withdraw
                </ApiButton>
              )}
            </div>
            <p className="text-muted text-xs">
              {review.actorName}, <Time at={review.createdAt} />
              {review.patchNumbers.length > 0 &&
                patchNumbers.length > 1 &&
                `, read ${review.patchNumbers.length} of ${patchNumbers.length} patches`}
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
