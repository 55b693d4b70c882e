import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { StatusBadge } from "@/components/cluster-badges";
import { DiffStat } from "@/components/diff/file-diff";
import { SeriesSubsystemBadge } from "@/components/series-badges";
import { DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/outside-link";
import { Facts, Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { archiveUrl } from "@/lib/mail/archive";
import { SERIES_STATES } from "@/lib/series/state";
import { can } from "@/lib/services/actor";
import type { SeriesDetail, SeriesVersion } from "@/lib/services/series/get-series";
import { ClusterChooser } from "./choosers";
import type { SectionProps } from "./section";

export function About({ posting }: { posting: SeriesVersion }): ReactNode {
  const archived = archiveUrl(posting.rootMessageId);
  const subsystems = posting.subsystems.map((name, index) => (
    <span key={name} title={posting.subsystemRules[index]}>
      <SeriesSubsystemBadge name={name} />
    </span>
  ));
  return (
    <Panel title="About this version">
      <Facts
        facts={[
          ["State", `${SERIES_STATES[posting.state]}: ${posting.stateReason}`],
          ["Patchwork", posting.patchworkState],
          ["From", posting.authorAddress],
          ["Posted", <Time key="posted" exact at={posting.postedAt} />],
          ["Prefix", posting.labels.join(" ")],
          ["Size", <DiffStat key="size" insertions={posting.insertions} deletions={posting.deletions} />],
          ["Subsystems", subsystems.length > 0 && <span className="flex flex-wrap gap-1">{subsystems}</span>],
          ["AI tags", posting.aiDisclosures.join("; ") || "None"],
          ["Message-ID", archived && <OutsideLink href={archived}>{posting.rootMessageId}</OutsideLink>],
        ]}
      />
    </Panel>
  );
}

export function CandidateOf({ section, series }: { section: SectionProps; series: SeriesDetail }): ReactNode {
  const mayEdit = can(section.viewer.actor, "maintainer");
  const { clusters, unknownSyzbotIds } = series;
  const isEmpty = clusters.length + unknownSyzbotIds.length === 0;
  if (isEmpty && !mayEdit) return null;
  const link = mayEdit && (
    <DialogButton small label="Link a cluster" title="Make this series a candidate fix" wide>
      <ClusterChooser postingId={section.postingId} />
    </DialogButton>
  );
  return (
    <Panel title="Candidate fix of" description={isEmpty && "No known crash"} actions={link}>
      {!isEmpty && (
        <ul className="flex flex-col gap-3">
          {clusters.map(({ id, title, status, attachedBy }) => (
            <li key={id}>
              <Link href={`/clusters/${id}`} className="link wrap-anywhere">
                {title}
              </Link>
              <div className="mt-1 flex items-center gap-2 text-muted text-xs">
                <StatusBadge status={status} />
                <span className="grow">{attachedBy ? `Attached by ${attachedBy}` : "It names this bug"}</span>
                {mayEdit && (
                  <ApiButton
                    small
                    variant="quiet"
                    route="DELETE /clusters/{id}/candidates/{postingId}"
                    input={{ id, postingId: section.postingId }}
                    done="Detached. Link the cluster again to take it back."
                  >
                    Detach
                  </ApiButton>
                )}
              </div>
            </li>
          ))}
          {unknownSyzbotIds.map((id) => (
            <li key={id} className="wrap-anywhere text-muted">
              <OutsideLink href={`https://syzkaller.appspot.com/bug?${id.length === 40 ? "id" : "extid"}=${id}`}>
                syzbot bug {id}
              </OutsideLink>
              , to be linked when it is imported.
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
