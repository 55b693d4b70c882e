import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState, Panel } from "@/components/ui/page";
import { type Actor, can } from "@/lib/services/actor";

type Props = {
  actor: Actor /** Where the filter is cleared; null when there are no series at all. */;
  clearHref: string | null;
};

export function NoSeries({ actor, clearHref }: Props): ReactNode {
  return (
    <Panel>
      {clearHref ? (
        <EmptyState title="No series match" actions={<ButtonLink href={clearHref}>Clear the filters</ButtonLink>} />
      ) : (
        <EmptyState
          title="No series yet"
          description="Import a mailing list's mbox. Waits, volume and estimated review time come from the mail alone, and logged minutes make them exact."
          actions={
            can(actor, "maintainer") && (
              <ButtonLink href="/import" variant="primary">
                Import mail
              </ButtonLink>
            )
          }
        />
      )}
    </Panel>
  );
}
