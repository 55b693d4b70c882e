import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { Options } from "@/components/labelled-options";
import { SubsystemOptions } from "@/components/subsystem-options";
import { formatProbability } from "@/components/suggestions/likelihood";
import { ButtonLink } from "@/components/ui/button";
import { Checkbox, Input, Select } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { Notice, Page } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { unique } from "@/lib/collections";
import { can } from "@/lib/services/actor";
import { idField } from "@/lib/services/fields";
import { findCluster } from "@/lib/services/identity/find-cluster";
import { compareClusters } from "@/lib/services/suggestions/compare-clusters";
import { QUEUE_PROBABILITY } from "@/lib/services/suggestions/describe-suggestions";
import { type QueueQuery, queueFields, readQueue } from "@/lib/services/suggestions/list-suggestions";
import { countOf } from "@/lib/text/count";
import { Triage } from "./triage";
import type { Pair } from "./use-triage";

export const metadata: Metadata = { title: "Compare" };

const querySchema = z.object({ ...queueFields, a: idField.optional(), b: idField.optional() });

function QueueFilters({ subsystems, minProbability = QUEUE_PROBABILITY, skipped }: QueueQuery): ReactNode {
  const offered = unique([0.8, 0.5, QUEUE_PROBABILITY, 0.05, minProbability]);
  return (
    <FilterBar>
      <Input
        name="subsystems"
        aria-label="Subsystems"
        placeholder="All subsystems"
        list="compare-subsystems"
        className="w-36"
        defaultValue={subsystems?.join(", ")}
      />
      <SubsystemOptions id="compare-subsystems" />
      <Select name="minProbability" aria-label="Least probability" defaultValue={minProbability}>
        <Options of={offered.map((least) => [least, `From ${formatProbability(least)}`])} />
      </Select>
      <Checkbox name="skipped" label="Skipped too" defaultChecked={skipped} />
      {/* Changing a filter leaves the pair that the address named. */}
      <input type="hidden" name="a" value="" />
      <input type="hidden" name="b" value="" />
    </FilterBar>
  );
}

export default async function ComparePage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const { a, b, ...filters } = await readQuery(querySchema, props);
  const queue = await readQueue(db, actor, filters);
  const named = a && b ? [await findCluster(db, a), await findCluster(db, b)].map((one) => one?.id ?? notFound()) : [];
  const pairs: Pair[] = [
    ...(a && b ? [{ id: a, otherId: b, isNamed: true }] : []),
    ...queue.pairs
      .filter(({ clusterId, otherClusterId }) => !named.includes(clusterId) || !named.includes(otherClusterId))
      .map(({ bugId, otherBugId }) => ({ id: bugId, otherId: otherBugId })),
  ];
  const drawing = Math.random();
  const first = pairs[0] && (await compareClusters(db, pairs[0].id, pairs[0].otherId));
  return (
    <Page
      title="Compare"
      actions={
        <>
          <QueueFilters {...filters} />
          <ButtonLink variant="quiet" href="/compare/record">
            Ranker's record
          </ButtonLink>
        </>
      }
    >
      {queue.waitingBugs > 0 && (
        <Notice>
          {countOf(queue.waitingBugs, "bug")} still to be compared in the background. Reload for what that finds.
        </Notice>
      )}
      <Triage
        key={drawing}
        drawing={drawing}
        pairs={pairs}
        first={first && JSON.parse(JSON.stringify(first))}
        mayBeMore={queue.isCapped || queue.waitingBugs > 0}
        canDecide={can(actor, "maintainer")}
      />
    </Page>
  );
}
