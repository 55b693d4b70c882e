import { cache, type ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { StatusBadge } from "@/components/cluster-badges";
import { DupMailsButton } from "@/components/suggestions/dup-mails-button";
import { Likelihood } from "@/components/suggestions/likelihood";
import { ReasonSummary } from "@/components/suggestions/reason-list";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice, Panel } from "@/components/ui/page";
import { can } from "@/lib/services/actor";
import type { SuggestionView } from "@/lib/services/suggestions/describe-suggestions";
import { dupMailsFor } from "@/lib/services/suggestions/dup-mails";
import { suggestionsForCluster } from "@/lib/services/suggestions/list-suggestions";
import type { SectionProps } from "./section";

/** The panel and the notice above the stack both need them. */
const loadSuggestions = cache(suggestionsForCluster);

const NOTICE_PROBABILITY = 0.8;

/** Worth knowing before reading a stack, so it stands above it. */
export async function LikelyFixNotice({ viewer, cluster }: SectionProps): Promise<ReactNode> {
  if (cluster.status !== "open") return null;
  const { items } = await loadSuggestions(viewer.db, cluster);
  const found = items.find(({ fixNote, probability }) => fixNote && probability >= NOTICE_PROBABILITY);
  if (!found) return null;
  return (
    <Notice>
      <Likelihood probability={found.probability} basis={found.basis} /> {found.fixNote}{" "}
      <Link className="underline" href={`/compare?a=${cluster.id}&b=${found.other.id}`}>
        Compare the stacks
      </Link>
    </Notice>
  );
}

function SuggestionRow({ suggestion, canDecide }: { suggestion: SuggestionView; canDecide: boolean }): ReactNode {
  const { cluster, other, probability, basis, reasons, fixNote } = suggestion;
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-3 py-2">
      <div className="flex min-w-0 grow basis-80 flex-col gap-1">
        <div>
          <Likelihood probability={probability} basis={basis} />{" "}
          <Link className="wrap-anywhere font-medium hover:underline" href={`/clusters/${other.id}`}>
            <span className="font-normal text-muted">#{other.id}</span> {other.title}
          </Link>{" "}
          <StatusBadge status={other.status} />
        </div>
        <ReasonSummary reasons={reasons} />
        {fixNote && <p className="wrap-anywhere text-good text-xs">{fixNote}</p>}
      </div>
      <div className="flex gap-2 print:hidden">
        <ButtonLink small aria-label={`Compare with #${other.id}`} href={`/compare?a=${cluster.id}&b=${other.id}`}>
          Compare
        </ButtonLink>
        {canDecide && (
          <ApiButton
            small
            variant="quiet"
            route="POST /clusters/{id}/different"
            input={{ id: cluster.id, otherId: other.id }}
            done={`#${other.id} is different.`}
            aria-label={`Different from #${other.id}`}
          >
            Different
          </ApiButton>
        )}
      </div>
    </li>
  );
}

export async function Suggestions({ viewer: { db, actor }, cluster }: SectionProps): Promise<ReactNode> {
  const [{ items, isWaiting }, mails] = await Promise.all([loadSuggestions(db, cluster), dupMailsFor(db, cluster)]);
  const nothing = isWaiting
    ? "This crash is waiting to be compared with the others."
    : "No other cluster looks like this one.";
  return (
    <Panel
      id="suggestions"
      flush
      title="Likely duplicates"
      description={items.length === 0 && nothing}
      actions={<DupMailsButton mails={mails} />}
    >
      {items.length > 0 && (
        <ul className="divide-y">
          {items.map((suggestion) => (
            <SuggestionRow key={suggestion.id} suggestion={suggestion} canDecide={can(actor, "maintainer")} />
          ))}
        </ul>
      )}
    </Panel>
  );
}
