import type { ReactNode } from "react";
import { diffHref } from "@/components/diff/diff-mark";
import { InterdiffView } from "@/components/diff/interdiff";
import { Options } from "@/components/labelled-options";
import { Badge, type Tone } from "@/components/ui/badge";
import { Select } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { Link } from "@/components/ui/link";
import { EmptyState, Notice, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { groupBy } from "@/lib/collections";
import { sum } from "@/lib/cost/statistics";
import { comparePostings, type VersionChange } from "@/lib/services/series/get-patches";
import type { SeriesVersion } from "@/lib/services/series/get-series";
import { countOf } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";
import { pagesByWeight, textWeight } from "@/lib/text/page-weight";
import type { SectionProps } from "./section";
import { versionName } from "./versions";

const STATUS_LOOKS: Record<VersionChange["status"], { tone: Tone; label: string }> = {
  unchanged: { tone: "neutral", label: "unchanged" },
  reworded: { tone: "neutral", label: "message only" },
  changed: { tone: "warn", label: "changed" },
  new: { tone: "good", label: "new" },
  dropped: { tone: "bad", label: "dropped" },
};

/** A patch whose comparison alone weighs more was rewritten, and is better read afresh. */
const ROOM = 350_000;

function weightOf({ sections }: VersionChange): number {
  return 2000 + sum(sections.map(({ runs }) => 600 + sum(runs.flat().map(({ text }) => 130 + textWeight(text)))));
}

function Change({ change, href }: { change: VersionChange; href: string }): ReactNode {
  const { status, before, after, sections } = change;
  const patch = after ?? before;
  const lines = sections.flatMap(({ runs }) => runs.flat()).length;
  const actions = (
    <>
      <Badge tone={STATUS_LOOKS[status].tone}>{STATUS_LOOKS[status].label}</Badge>
      <Link className="link text-xs" href={href}>
        Read it
      </Link>
    </>
  );
  const wasElsewhere = before && after && before.index !== after.index;
  return (
    <Panel
      flush
      className="wrap-anywhere"
      title={`${patch?.index}. ${patch?.title}`}
      description={wasElsewhere && `Was patch ${before.index}`}
      actions={actions}
    >
      {weightOf(change) > ROOM ? (
        <p className="p-3 text-muted">Largely rewritten: the comparison runs to {countOf(lines, "line")}.</p>
      ) : (
        lines > 0 && sections.map((section) => <InterdiffView key={section.path} section={section} />)
      )}
    </Panel>
  );
}

export async function Changes({
  section,
  versions,
  since,
  page,
}: {
  section: SectionProps;
  versions: SeriesVersion[];
  since?: number;
  page: number;
}): Promise<ReactNode> {
  const position = versions.findIndex(({ id }) => id === section.postingId);
  const earlierOnes = versions.slice(0, position);
  const earlier = earlierOnes.find(({ id }) => id === since) ?? earlierOnes.at(-1);
  if (!earlier) {
    return (
      <Panel>
        <EmptyState
          title="No earlier version to compare with"
          description="Import the earlier version's mail, or join its series to this one."
        />
      </Panel>
    );
  }
  const changes = await comparePostings(section.viewer.db, earlier.id, section.postingId);
  const pages = pagesByWeight(
    changes.map((change) => ({ change, weight: weightOf(change) > ROOM ? 2000 : weightOf(change) })),
    ROOM,
  );
  const counts = [...groupBy(changes, ({ status }) => STATUS_LOOKS[status].label)].map(
    ([label, all]) => `${all.length} ${label}`,
  );
  return (
    <>
      <FilterBar>
        <Select name="since" aria-label="Compare with" defaultValue={earlier.id}>
          <Options
            of={earlierOnes
              .toReversed()
              .map((one) => [one.id, `Since ${versionName(one)} of ${formatDay(one.postedAt)}`])}
          />
        </Select>
        <span>{counts.join(", ")}</span>
      </FilterBar>
      <p className="text-muted text-xs">
        The first sign on a line says what this version gained (+) or lost (−); the second is the patch's own. What a
        rebase moved is left out.
      </p>
      {!(earlier.complete && versions[position]?.complete) && (
        <Notice tone="warn">Some patches of these versions are not here, so they show as new or dropped.</Notice>
      )}
      {pages[page - 1]?.map(({ change }, index) => {
        const place = { patch: (change.after ?? change.before)?.index ?? 1 };
        return (
          <Change
            key={index}
            change={change}
            href={diffHref(section.seriesId, change.after ? section.postingId : earlier.id, place)}
          />
        );
      })}
      <Pagination page={page} perPage={1} total={pages.length} anchor="content" />
    </>
  );
}
