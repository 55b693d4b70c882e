import { STATUS_LABELS } from "@/lib/identity/cluster-status";
import { describeCommit } from "@/lib/identity/commit";
import { RECURRENCE_KINDS } from "@/lib/lineage/kernel-revision";
import { REVEAL_FACTORS } from "@/lib/lineage/reveal";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import type { Lineage, LineageBug, LineageCandidate } from "@/lib/services/lineage/cluster-lineage";
import type { LineageCommit } from "@/lib/services/lineage/commits";
import type { Recurrence } from "@/lib/services/lineage/recurrences";
import { countOf, formatCount } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";

export type MarkKind = "cause" | "reveal" | "report" | "merge" | "version" | "fix" | "recurrence";

export type Mark = { kind: MarkKind; at: Date; label: string; href: string | null; text?: string };

/** One row of the picture. Its words say all that its marks show. */
export type Lane = {
  kind: string;
  title: string;
  href: string | null;
  note: string;
  marks: Mark[];
  isAlarming?: boolean;
};

const BASES: Record<string, string> = {
  "fixes-tag": "a Fixes: tag",
  reported: "its source",
  bisection: "bisection (right about half the time)",
  candidate: "a candidate's Fixes: tag (unreviewed)",
  decision: "a decision here",
  merged: "its source",
  dashboard: "syzbot's dashboard",
  "sighted-series": "the mail or a tree",
  sighted: "the mail or a tree",
};

const CANDIDATE_LANES = 6;
const MOST_LANES = 12;
const MOST_MARKS = 100;

const sentence = (parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(" · ");

function commitLane(kind: "cause" | "fix", commit: LineageCommit, fallbackDate: Date | null = null): Lane {
  const name = kind === "cause" ? "Cause" : "Fix";
  const at = commit.date ?? fallbackDate;
  const note = sentence([
    `Known from ${[...new Set(commit.bases.map((basis) => BASES[basis] ?? basis))].join(" and ")}`,
    commit.date ? formatDay(commit.date) : `commit date unknown${at ? `, learned ${formatDay(at)}` : ""}`,
    commit.firstRelease && `first in ${commit.firstRelease}`,
  ]);
  return {
    kind: name,
    title: describeCommit(commit),
    href: commit.url,
    note,
    marks: at ? [{ kind, at, label: name, href: commit.url }] : [],
  };
}

function bugLane(clusterId: number, { id, title, firstSeenAt, reports, merged }: LineageBug, isFirst: boolean): Lane {
  const href = `/clusters/${clusterId}?bug=${id}#stack`;
  const marks = reports.map(({ reportId, at, count }): Mark => {
    return {
      kind: "report",
      at,
      label: countOf(count, "report"),
      href: `/clusters/${clusterId}?report=${reportId}#stack`,
    };
  });
  if (firstSeenAt && !(marks[0] && marks[0].at <= firstSeenAt))
    marks.unshift({ kind: "report", at: firstSeenAt, label: "First seen", href });
  if (merged?.at)
    marks.push({
      kind: "merge",
      at: merged.at,
      label: `Merged: ${merged.reason}`,
      href: merged.url ?? `/clusters/${clusterId}#bugs`,
    });
  const note = sentence([
    firstSeenAt ? `First seen ${formatDay(firstSeenAt)}` : "Date unknown",
    merged && `merged${merged.at ? ` ${formatDay(merged.at)}` : ""}`,
  ]);
  return { kind: isFirst ? "Found" : "Duplicate", title, href, note, marks };
}

function candidateLane({ seriesId, title, state, versions }: LineageCandidate): Lane {
  const marks = versions.map(({ postingId, version, postedAt }): Mark => {
    return {
      kind: "version",
      at: postedAt,
      label: `Version ${version}`,
      text: `v${version}`,
      href: `/series/${seriesId}?posting=${postingId}`,
    };
  });
  return {
    kind: "Candidate",
    title,
    href: `/series/${seriesId}`,
    note: sentence([countOf(versions.length, "version"), state.replaceAll("_", " ")]),
    marks,
  };
}

/** In a flood, the latest and the accepted keep their lanes, and the others share one. */
function candidateLanes(clusterId: number, candidates: LineageCandidate[]): Lane[] {
  const folded = candidates.slice(0, -CANDIDATE_LANES).filter(({ state }) => state !== "accepted");
  if (folded.length < 2) return candidates.map(candidateLane);
  const href = `/clusters/${clusterId}#candidates`;
  const times = folded.flatMap(({ versions }) => versions.map(({ postedAt }) => +postedAt));
  const [first, last] = [new Date(Math.min(...times)), new Date(Math.max(...times))];
  const shared: Lane = {
    kind: "Candidates",
    title: countOf(folded.length, "earlier candidate"),
    href,
    note: `Posted from ${formatDay(first)} to ${formatDay(last)}`,
    marks: [
      { kind: "version", at: first, label: "The first", href },
      { kind: "version", at: last, label: "The last", href },
    ],
  };
  return [shared, ...candidates.filter((one) => !folded.includes(one)).map(candidateLane)];
}

function recurrenceLane({ relation, bugId, title, status, firstSeenAt, closedAt, verdict }: Recurrence): Lane {
  const href = `/clusters/${bugId}`;
  const isEarlier = relation === "predecessor";
  const marks: Mark[] = [
    { kind: isEarlier ? "report" : "recurrence", at: firstSeenAt, label: isEarlier ? "First seen" : "Came back", href },
  ];
  if (isEarlier && closedAt && status === "fixed") marks.push({ kind: "fix", at: closedAt, label: "Fixed", href });
  const when = isEarlier
    ? `${STATUS_LABELS[status]}${closedAt ? ` ${formatDay(closedAt)}` : ""}`
    : formatDay(firstSeenAt);
  const note = sentence([when, RECURRENCE_KINDS[verdict]]);
  return { kind: isEarlier ? "Earlier" : "Came back", title, href, note, marks, isAlarming: verdict === "regression" };
}

function revealLane({ reveal }: Lineage): Lane[] {
  if (!reveal) return [];
  const marks: Mark[] = [{ kind: "reveal", at: reveal.revealedAt, label: "Revealed", href: null }];
  if (reveal.introducedAt) marks.unshift({ kind: "cause", at: reveal.introducedAt, label: "Introduced", href: null });
  const note = sentence([formatDay(reveal.revealedAt), `given by ${reveal.actorName}`, reveal.note]);
  return [{ kind: "Revealed", title: REVEAL_FACTORS[reveal.factor], href: null, note, marks }];
}

/** The first lanes of one kind, for as long as the picture stays readable, and a count of the others. */
function firstOf(lanes: Lane[], href: string | null = null): Lane[] {
  let marks = 0;
  const shown = lanes.slice(0, MOST_LANES).filter((lane, index) => {
    marks += lane.marks.length;
    return index === 0 || marks <= MOST_MARKS;
  });
  const [next] = lanes.slice(shown.length);
  const title = `and ${formatCount(lanes.length - shown.length)} more`;
  return next ? [...shown, { kind: next.kind, title, href, note: "", marks: [] }] : shown;
}

export function lanesOf(cluster: ClusterRef, lineage: Lineage): Lane[] {
  const related = (relation: Recurrence["relation"]): Lane[] =>
    firstOf(lineage.recurrences.filter((one) => one.relation === relation).map(recurrenceLane));
  // The bug that names a cluster need not be the one that was found first.
  const byDate = lineage.bugs.toSorted(
    (a, b) => (a.firstSeenAt?.getTime() ?? Number.MAX_VALUE) - (b.firstSeenAt?.getTime() ?? Number.MAX_VALUE),
  );
  return [
    ...related("predecessor"),
    ...firstOf(lineage.causes.map((cause) => commitLane("cause", cause))),
    ...revealLane(lineage),
    ...firstOf(
      byDate.map((bug, index) => bugLane(cluster.id, bug, index === 0)),
      `/clusters/${cluster.id}#bugs`,
    ),
    ...firstOf(candidateLanes(cluster.id, lineage.candidates), `/clusters/${cluster.id}#candidates`),
    ...firstOf(lineage.fixes.map((fix) => commitLane("fix", fix, cluster.closedAt))),
    ...related("successor"),
  ];
}
