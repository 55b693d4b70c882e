import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { can } from "@/lib/services/actor";
import { type MixedBug, MOST_REPORTS_COMPARED, mixedStacksIn } from "@/lib/services/suggestions/mixed-stacks";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "./section";

const GROUPS_SHOWN = 6;

type Props = MixedBug & { clusterId: number; canDecide: boolean };

function Warning({ bug, groups, clusterId, canDecide }: Props): ReactNode {
  const sampled = bug.reportCount > MOST_REPORTS_COMPARED ? ` The newest ${MOST_REPORTS_COMPARED} were compared.` : "";
  const hidden = groups.length > GROUPS_SHOWN ? ` The ${GROUPS_SHOWN} largest groups are shown.` : "";
  return (
    <Panel
      flush
      className="border-warn"
      title={
        <span className="flex items-center gap-1.5 text-warn">
          <TriangleAlert className="size-4 shrink-0" /> This title may cover several bugs
        </span>
      }
      description={`The reports of “${bug.title}” reach the crash in ${groups.length} clearly different ways.${sampled}${hidden}`}
      actions={
        canDecide && (
          <ApiButton
            small
            variant="quiet"
            route="PUT /bugs/{id}/mixed-stacks"
            input={{ id: bug.id, dismissed: true }}
            done="The warning returns if a stack of another shape arrives."
          >
            It is one bug
          </ApiButton>
        )
      }
    >
      <ul className="divide-y">
        {groups.slice(0, GROUPS_SHOWN).map(({ reportIds, distinctive }, place) => (
          <li key={reportIds[0]} className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 px-3 py-2">
            <span className="wrap-anywhere">
              <Link className="link" href={`/clusters/${clusterId}?report=${reportIds[0]}`}>
                {countOf(reportIds.length, "report")}
              </Link>{" "}
              through <span className="font-mono text-xs">{distinctive.join(" ← ")}</span>
            </span>
            {place === 0 && <span className="text-muted text-xs">Stays</span>}
            {place > 0 && canDecide && (
              <ApiButton
                small
                route="POST /bugs/{id}/split"
                input={{
                  id: bug.id,
                  reportIds,
                  reason: `A different stack, through ${distinctive.join(", ")}`.slice(0, 500),
                }}
                done={`Split off ${countOf(reportIds.length, "report")}.`}
              >
                Split off
              </ApiButton>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export async function MixedStacksWarning({ viewer: { db, actor }, cluster }: SectionProps): Promise<ReactNode> {
  return (await mixedStacksIn(db, cluster.bugIds)).map((mixed) => (
    <Warning key={mixed.bug.id} {...mixed} clusterId={cluster.id} canDecide={can(actor, "maintainer")} />
  ));
}
