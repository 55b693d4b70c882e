import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { StatusBadge } from "@/components/cluster-badges";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { FateBadge } from "@/components/series-badges";
import { Likelihood } from "@/components/suggestions/likelihood";
import { patchHref } from "@/components/suggestions/match-row";
import { ReasonSummary } from "@/components/suggestions/reason-list";
import { Badge, InventedBadge } from "@/components/ui/badge";
import type { ReplyOf } from "@/lib/api/routes";
import { countOf } from "@/lib/text/count";

export type Hit = { href: string; title: string; detail?: ReactNode; badges?: ReactNode };

export type Hits = { note?: string; hits: Hit[] };

/** No title, id or address is this long. */
const LONGEST_QUERY = 600;

/** A line this long that no title holds is taken for a description. */
const SENTENCE_WORDS = 5;

/** Beyond the nearest few, a match this unlikely shares little more than its kind of crash. */
const NEAREST = { alwaysShown: 3, leastProbability: 0.02 };

export const isPastedCrash = (text: string): boolean => text.trim().includes("\n") || text.length > LONGEST_QUERY;

function clusterHit({ cluster, bug }: ReplyOf<"GET /search">["clusters"][number], extra?: ReactNode): Hit {
  return {
    href: `/clusters/${cluster.id}?bug=${bug.id}`,
    title: bug.title,
    detail: `#${cluster.id}${bug.title === cluster.title ? "" : ` ${cluster.title}`} · ${cluster.subsystems.join(", ") || "no subsystem"}`,
    badges: (
      <>
        {cluster.isSample && <InventedBadge />}
        <PrivateBadge of={cluster} />
        {extra}
        <StatusBadge status={cluster.status} />
      </>
    ),
  };
}

function likeliest<Match extends { probability: number }>(matches: Match[]): Match[] {
  return matches.filter(
    ({ probability }, rank) => rank < NEAREST.alwaysShown || probability >= NEAREST.leastProbability,
  );
}

async function findNearest(text: string): Promise<Hits> {
  const nearest = await callApi("POST /duplicates/nearest", { text });
  const { kind, crash, matches, patches, waitingBugs, waitingPatches } = nearest;
  const subject = { crash: `“${crash?.title}”`, words: "this description", patch: "this patch" }[kind];
  const backlog = [
    ...(waitingBugs > 0 ? [countOf(waitingBugs, "bug")] : []),
    ...(waitingPatches > 0 ? [countOf(waitingPatches, "patch", "patches")] : []),
  ];
  const bugHits = likeliest(matches).map((match) => ({
    ...clusterHit(match, <Likelihood probability={match.probability} />),
    ...match,
  }));
  const patchHits = likeliest(patches).map(({ patch, ...match }) => ({
    href: patchHref(patch),
    title: patch.title,
    badges: (
      <>
        <PrivateBadge of={patch} />
        <Likelihood probability={match.probability} />
        {patch.fate === "unknown" ? <Badge>Patch</Badge> : <FateBadge fate={patch.fate} />}
      </>
    ),
    ...match,
  }));
  return {
    note: `Nearest known bugs and patches to ${subject}. Nothing was stored.${backlog.length > 0 ? ` Still indexing ${backlog.join(" and ")}.` : ""}`,
    hits: [...bugHits, ...patchHits]
      .sort((a, b) => b.probability - a.probability)
      .map(({ href, title, badges, reasons }) => ({
        href,
        title,
        badges,
        detail: <ReasonSummary reasons={reasons} most={2} />,
      })),
  };
}

export async function findHits(text: string): Promise<Hits> {
  if (isPastedCrash(text)) return findNearest(text);
  const query = `q=${encodeURIComponent(text)}`;
  const { clusters, series, mail, subsystem } = await callApi("GET /search", { q: text });
  const seriesHits = series.map(({ id, title, version, patchCount, isSample, circleId }) => ({
    href: `/series/${id}`,
    title,
    detail: `v${version} · ${countOf(patchCount, "patch", "patches")}`,
    badges: (
      <>
        {isSample && <InventedBadge />}
        <PrivateBadge of={{ circleId }} />
        <Badge>Series</Badge>
      </>
    ),
  }));
  const all =
    clusters.length > 1
      ? [{ href: `/clusters?status=all&${query}`, title: "All matching clusters, with filters" }]
      : [];
  const mailHits = mail.map(({ id, subject, fromName, fromAddress, sentAt }) => ({
    href: `/mail/${id}#message-${id}`,
    title: subject,
    detail: `${fromName || fromAddress} · ${sentAt.slice(0, 10)}`,
    badges: <Badge>Mail</Badge>,
  }));
  const lists = subsystem
    ? [
        {
          href: `/clusters?subsystem=${subsystem}`,
          title: `Open clusters of ${subsystem}`,
          badges: <Badge>Subsystem</Badge>,
        },
      ]
    : [];
  if (subsystem && series.length + mail.length > 0)
    lists.push({
      href: `/series?subsystem=${subsystem}`,
      title: `Series of ${subsystem}`,
      badges: <Badge>Subsystem</Badge>,
    });
  const hits = [...lists, ...clusters.map((hit) => clusterHit(hit)), ...seriesHits, ...mailHits, ...all];
  return hits.length === 0 && text.split(/\s+/).length >= SENTENCE_WORDS ? findNearest(text) : { hits };
}
