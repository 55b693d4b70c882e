import { FINDING_CLASS_NAMES, SEVERITIES } from "@/lib/cost/finding";
import type { Database } from "@/lib/db/client";
import { queuedSuggestions } from "@/lib/db/queries/suggestions";
import { isRefusal } from "@/lib/errors";
import { OPERATOR } from "@/lib/services/actor";
import { judgePair } from "@/lib/services/decisions/judge-pair";

const DECIDED_SHARE = 0.01;

/** What a team adds by hand: decisions on the likeliest pairs, reviews, costs, and people's and an AI's findings. */
export async function addActivity(db: Database): Promise<void> {
  const limit = Math.ceil((await db.bug.count()) * DECIDED_SHARE);
  const pairs = await queuedSuggestions(db, { subsystems: [], leastPriority: 0, skippedBy: null, limit });
  for (const [index, { bugId, otherBugId }] of pairs.entries()) {
    await judgePair(db, OPERATOR, { kind: index % 4 ? "same" : "different", id: bugId, otherId: otherBugId }).catch(
      (error) => {
        // An earlier decision has merged them.
        if (!isRefusal(error)) throw error;
      },
    );
  }

  const postings = await db.posting.findMany({ select: { id: true }, orderBy: { id: "asc" } });
  const every = (step: number): { postingId: number; actorName: string }[] =>
    postings
      .filter((_, at) => at % step === 0)
      .map(({ id }) => ({ postingId: id, actorName: `Maintainer ${id % 12}` }));
  await db.review.createMany({ data: every(4).map((row) => ({ ...row, outcome: "changes_requested" })) });
  await db.costEntry.createMany({
    data: [
      ...every(4).map((row, at) => ({ ...row, side: "review", activity: "review", minutes: 5 + (at % 90) }) as const),
      ...every(6).map((row, at) => {
        return { ...row, side: "generation", activity: "writing", minutes: 1 + (at % 9), inputTokens: 9000 } as const;
      }),
    ].map((entry) => ({ ...entry, basis: "reported" })),
  });
  await db.finding.createMany({
    data: every(2).flatMap(({ postingId, actorName }, at) =>
      Array.from({ length: 1 + (at % 7) }, (_, finding) => ({
        postingId,
        text: `The lock is not held when path ${finding} frees the buffer.`,
        severity: SEVERITIES[(at + finding) % SEVERITIES.length] ?? "low",
        suggestedClass: FINDING_CLASS_NAMES[at % FINDING_CLASS_NAMES.length],
        byAi: finding !== 1,
        authorName: finding === 1 ? actorName : "Review bot",
        verdict: (["confirmed", "false"] as const)[finding - 2] ?? "unverified",
      })),
    ),
  });
}
