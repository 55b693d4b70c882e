import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { DiffStat } from "@/components/diff/file-diff";
import { SeriesStateBadge } from "@/components/series-badges";
import { DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { JOIN_REASONS, type JoinReason } from "@/lib/series/version-evidence";
import { can } from "@/lib/services/actor";
import type { SeriesDetail, SeriesVersion } from "@/lib/services/series/get-series";
import { countOf } from "@/lib/text/count";
import { SeriesChooser } from "./choosers";
import type { SectionProps } from "./section";
import { VersionButton } from "./version-button";

export function versionName({ rfc, version }: SeriesVersion): string {
  return `${rfc ? "RFC " : ""}v${version}`;
}

function VersionLink({
  version,
  href,
  isShown,
}: {
  version: SeriesVersion;
  href: string;
  isShown: boolean;
}): ReactNode {
  return (
    <Link
      scroll={false}
      href={href}
      aria-current={isShown ? "true" : undefined}
      title={version.title}
      className="block border-transparent border-l-2 px-3 py-1.5 -outline-offset-2 hover:bg-raised aria-[current]:border-accent aria-[current]:bg-raised"
    >
      <span className="flex items-center gap-2">
        <span className="font-semibold">{versionName(version)}</span>
        <Time at={version.postedAt} />
        <span className="min-w-0 grow truncate text-muted text-xs">{version.labels.join(" ")}</span>
        <SeriesStateBadge state={version.state} />
      </span>
      <span className="block text-muted text-xs">
        <DiffStat insertions={version.insertions} deletions={version.deletions} /> · {version.reviewedPatches.length} of{" "}
        {version.patchCount} reviewed · {countOf(version.replyCount, "reply", "replies")}
      </span>
      {isShown && version.joinReason && (
        <span className="block text-muted text-xs">Joined: {JOIN_REASONS[version.joinReason as JoinReason]}</span>
      )}
    </Link>
  );
}

type Props = { section: SectionProps; series: SeriesDetail; hrefOf: (postingId: number) => string };

export function Versions({ section: { viewer, postingId }, series, hrefOf }: Props): ReactNode {
  const mayEdit = can(viewer.actor, "maintainer");
  const actions = mayEdit && (
    <>
      {series.versions.length > 1 && (
        <VersionButton
          route="POST /postings/{id}/part"
          input={{ id: postingId }}
          done="This version is now a series of its own."
        >
          Part this one
        </VersionButton>
      )}
      <DialogButton small wide label="Join…" title="Join another series to this one">
        <SeriesChooser seriesId={series.id} author={series.authorName} />
      </DialogButton>
    </>
  );
  return (
    <Panel flush title="Versions" actions={actions}>
      <ul className="divide-y">
        {series.versions.toReversed().map((version) => (
          <li key={version.id}>
            <VersionLink version={version} href={hrefOf(version.id)} isShown={version.id === postingId} />
          </li>
        ))}
        {series.likelyVersions.map(({ id, title, version, reason }) => (
          <li key={`likely-${id}`} className="flex flex-col gap-1 px-3 py-2">
            <span className="text-muted text-xs">May be the same work: {reason}</span>
            <Link href={`/series/${id}`} className="link wrap-anywhere">
              v{version} {title}
            </Link>
            {mayEdit && (
              <span className="flex gap-2">
                <VersionButton route="POST /series/{id}/join" input={{ id: postingId, otherId: id }} done="Joined.">
                  Join it
                </VersionButton>
                <VersionButton
                  variant="quiet"
                  route="POST /series/{id}/different"
                  input={{ id: postingId, otherId: id }}
                  done="Kept apart."
                >
                  Different work
                </VersionButton>
              </span>
            )}
          </li>
        ))}
        {series.decisions.map(({ id, kind, actorName, decidedAt }) => (
          <li key={`decision-${id}`} className="flex items-center justify-between gap-2 px-3 py-1.5 text-muted text-xs">
            <span>
              {kind === "join" ? "Joined" : "Parted"} by {actorName}, <Time at={decidedAt} />
            </span>
            {mayEdit && (
              <ApiButton small variant="quiet" route="POST /version-decisions/{id}/undo" input={{ id }} done="Undone.">
                Undo
              </ApiButton>
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
