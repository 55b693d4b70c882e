import { z } from "zod";
import { Prisma, type Queryable } from "@/lib/db/client";
import { type OpenSuggestion, openSuggestionsFor, queuedSuggestions } from "@/lib/db/queries/suggestions";
import { anyId, readCount } from "@/lib/db/read";
import type { Actor } from "@/lib/services/actor";
import { flagField, listField, subsystemField } from "@/lib/services/fields";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { type Page, type Paging, pageFrom } from "@/lib/services/paging";
import { describeSuggestions, onePerPair, QUEUE_PROBABILITY, type SuggestionView } from "./describe-suggestions";

/** The queue is read only this far beyond what is shown, so that its cost does not grow with its length. */
const LOOK_AHEAD = 100;
const MOST_ON_CLUSTER = 5;

export const queueFields = {
  subsystems: listField(subsystemField).optional().describe("Either cluster is in one of these."),
  minProbability: z.coerce.number().min(0).max(1).optional().describe(`${QUEUE_PROBABILITY} unless given.`),
  skipped: flagField.optional().describe("Also the pairs that you have skipped."),
};

export type QueueQuery = z.output<z.ZodObject<typeof queueFields>>;

export type QueueState = {
  /** True when there are more than the total says. */
  isCapped: boolean;
  /** How many bugs the suggestions job has yet to look at. */
  waitingBugs: number;
};

export async function readQueue(
  db: Queryable,
  actor: Actor,
  { subsystems = [], minProbability = QUEUE_PROBABILITY, skipped }: QueueQuery,
  shown = 0,
): Promise<QueueState & { pairs: OpenSuggestion[] }> {
  const skippedBy = skipped ? null : actor.userId;
  const [rows, waitingBugs] = await Promise.all([
    queuedSuggestions(db, { subsystems, leastPriority: minProbability, skippedBy, limit: shown + LOOK_AHEAD }),
    readCount(db, Prisma.sql`SELECT FROM "PendingMatch"`),
  ]);
  return { pairs: onePerPair(rows), isCapped: rows.length === shown + LOOK_AHEAD, waitingBugs };
}

/** The pairs of clusters that wait for a decision, the likeliest first. */
export async function listSuggestions(
  db: Queryable,
  actor: Actor,
  query: QueueQuery & Paging,
): Promise<Page<SuggestionView> & QueueState> {
  const { pairs, ...state } = await readQueue(db, actor, query, query.page * query.perPage);
  const page = pageFrom(pairs, query);
  return { ...page, ...state, items: await describeSuggestions(db, page.items) };
}

/** `other` is the suggested cluster in each. `isWaiting` says that the job has yet to look at this one. */
export async function suggestionsForCluster(
  db: Queryable,
  cluster: ClusterRef,
): Promise<{ items: SuggestionView[]; isWaiting: boolean }> {
  const oriented = onePerPair(await openSuggestionsFor(db, cluster.bugIds))
    .slice(0, MOST_ON_CLUSTER)
    .map((pair) => {
      if (pair.clusterId === cluster.id) return pair;
      const { bugId, otherBugId, clusterId, otherClusterId } = pair;
      return { ...pair, bugId: otherBugId, otherBugId: bugId, clusterId: otherClusterId, otherClusterId: clusterId };
    });
  const unranked = Prisma.sql`
    SELECT FROM "PendingMatch" p WHERE "bugId" = ${anyId(cluster.bugIds)} AND NOT EXISTS (SELECT FROM "BugSignature" WHERE "bugId" = p."bugId")`;
  const [items, waiting] = await Promise.all([describeSuggestions(db, oriented), readCount(db, unranked)]);
  return { items, isWaiting: waiting > 0 };
}
