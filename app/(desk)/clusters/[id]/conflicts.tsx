import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/outside-link";
import { Notice } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/services/actor";
import { listConflicts } from "@/lib/services/sources/conflicts";
import type { SectionProps } from "./section";

export async function Conflicts({ viewer, cluster }: SectionProps): Promise<ReactNode> {
  const conflicts = await listConflicts(viewer.db, cluster);
  return conflicts.map(({ source, decision, url, decisionId, decidedAt, otherBugId }) => (
    <Notice key={decisionId} tone="warn">
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 text-ink">
        <div className="min-w-0 grow basis-80">
          <p>
            <strong className="text-warn">Conflict.</strong> {source}{" "}
            {url && <OutsideLink href={url}>Source</OutsideLink>}
          </p>
          <p>
            {decision} That decision of <Time at={decidedAt} /> holds.{" "}
            {otherBugId && (
              <Link className="link" href={`/compare?a=${cluster.id}&b=${otherBugId}`}>
                Compare them
              </Link>
            )}
          </p>
        </div>
        {can(viewer.actor, "maintainer") && (
          <ApiButton
            small
            route="POST /decisions/{id}/undo"
            input={{ id: decisionId, reason: "To follow the source" }}
            done="Undone."
          >
            Follow the source
          </ApiButton>
        )}
      </div>
    </Notice>
  ));
}
