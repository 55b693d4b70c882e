import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { StatusBadge } from "@/components/cluster-badges";
import { CompactDiff } from "@/components/diff/compact-diff";
import { MailDraftView } from "@/components/mail-draft";
import { AnswerButtons } from "@/components/suggestions/answer-buttons";
import { Likelihood } from "@/components/suggestions/likelihood";
import { MatchRow, PatchLine } from "@/components/suggestions/match-row";
import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { can } from "@/lib/services/actor";
import { bugsLikelyFixedBy, type LikelyFix } from "@/lib/services/suggestions/likely-fixes";
import { draftRivalReply, type Rival, rivalsOf } from "@/lib/services/suggestions/rivals";
import type { SectionProps } from "./section";

type RowProps = SectionProps & { hasKeys: boolean };

async function RivalRow({
  viewer,
  rival,
  hasKeys,
  isOpen,
}: RowProps & { rival: Rival; isOpen: boolean }): Promise<ReactNode> {
  const { own, patch, probability, reasons, confirmedBy, diffs } = rival;
  const reply = await draftRivalReply(viewer.db, viewer.actor, rival);
  const route = "PUT /series/{id}/rivals/{otherId}";
  const ids = { id: own.postingId, otherId: patch.postingId };
  const answers = confirmedBy ? (
    <ApiButton small variant="quiet" route={route} input={{ ...ids, answer: "open" }} done="Taken back.">
      Take back
    </ApiButton>
  ) : (
    <AnswerButtons route={route} input={ids} subject={patch.title} hasKeys={hasKeys} />
  );
  return (
    <MatchRow
      reasons={reasons}
      heading={
        <>
          {confirmedBy ? (
            <Badge tone="warn">Same bug, says {confirmedBy}</Badge>
          ) : (
            <Likelihood probability={probability} />
          )}{" "}
          <PatchLine patch={patch} />
        </>
      }
      actions={
        <>
          {reply && (
            <DialogButton small wide label="Draft a reply" title="Point the later patch to the other">
              <MailDraftView draft={reply} fileName={`rival-${patch.id}.eml`} />
            </DialogButton>
          )}
          {can(viewer.actor, "maintainer") && answers}
        </>
      }
    >
      <details open={isOpen}>
        <summary className="cursor-pointer text-muted text-xs">Both diffs</summary>
        <div className="mt-1 grid gap-2 md:grid-cols-2">
          {[
            { label: `This series, v${own.version}: ${own.title}`, diff: diffs.own },
            { label: `${patch.authorName}, v${patch.version}: ${patch.title}`, diff: diffs.theirs },
          ].map(({ label, diff }) => (
            <figure key={label} className="min-w-0">
              <figcaption className="truncate pb-1 text-muted text-xs">{label}</figcaption>
              <CompactDiff diff={diff} />
            </figure>
          ))}
        </div>
      </details>
    </MatchRow>
  );
}

function BugRow({ viewer, fix, hasKeys }: RowProps & { fix: LikelyFix }): ReactNode {
  const { cluster, bugId, patch, probability, reasons } = fix;
  return (
    <MatchRow
      reasons={reasons}
      heading={
        <>
          <Likelihood probability={probability} />{" "}
          <Link className="wrap-anywhere font-medium hover:underline" href={`/clusters/${cluster.id}?bug=${bugId}`}>
            <span className="font-normal text-muted">#{cluster.id}</span> {cluster.title}
          </Link>{" "}
          <StatusBadge status={cluster.status} />
        </>
      }
      actions={
        can(viewer.actor, "maintainer") && (
          <AnswerButtons
            route="PUT /clusters/{id}/likely-fixes/{postingId}"
            input={{ id: cluster.id, postingId: patch.postingId }}
            subject={cluster.title}
            hasKeys={hasKeys}
          />
        )
      }
    >
      {cluster.status === "fixed" && cluster.fixTitle && (
        <p className="wrap-anywhere text-good text-xs">Already fixed by “{cluster.fixTitle}”.</p>
      )}
    </MatchRow>
  );
}

/** Worth knowing before reviewing: someone else has sent this fix, or it fixes a bug that it does not name. */
export async function Matches(section: SectionProps): Promise<ReactNode> {
  const { viewer, seriesId } = section;
  const [rivals, fixes] = await Promise.all([rivalsOf(viewer.db, seriesId), bugsLikelyFixedBy(viewer.db, seriesId)]);
  const first = rivals.find(({ confirmedBy }) => !confirmedBy) ?? fixes[0];
  return (
    <>
      {rivals.length > 0 && (
        <Panel id="rivals" flush title="Others' patches for the same problem">
          <ul className="divide-y">
            {rivals.map((rival, place) => (
              <RivalRow
                key={rival.patch.id}
                {...section}
                rival={rival}
                hasKeys={rival === first}
                isOpen={place === 0 && rival.own.fate === "unknown"}
              />
            ))}
          </ul>
        </Panel>
      )}
      {fixes.length > 0 && (
        <Panel id="likely-bugs" flush title="May fix">
          <ul className="divide-y">
            {fixes.map((fix) => (
              <BugRow key={fix.cluster.id} {...section} fix={fix} hasKeys={fix === first} />
            ))}
          </ul>
        </Panel>
      )}
    </>
  );
}
