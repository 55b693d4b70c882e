import type { ReactNode } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { type DiffPlace, diffHref } from "@/components/diff/diff-mark";
import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { COMMIT_MESSAGE, type Evidence, isOfWholeSeries } from "@/lib/desk-check/measurement";
import { can } from "@/lib/services/actor";
import type { ShownGate } from "@/lib/services/desk-check/show-desk-check";
import type { SectionProps } from "../section";
import { CloneComparison } from "./clone-comparison";
import { ExpandableRow } from "./expandable-row";

const { Textarea } = controlsFor<"POST /postings/{id}/overrules">();

type Props = { gate: ShownGate; section: SectionProps };

const EVIDENCE_SHOWN = 5;
const EVIDENCE_LISTED = 15;

/** Null for a line that only the kernel tree shows. The diff is addressed by new line numbers only. */
export function diffPlaceOf({ patch, file, line, removed }: Evidence): DiffPlace | null {
  if (patch === null) return null;
  return file === COMMIT_MESSAGE ? { patch } : { patch, file, line: removed ? null : line };
}

function StatusBadge({ gate: { name, status, overrule } }: { gate: ShownGate }): ReactNode {
  if (status === "pass") return <Badge>{name === "tests" ? "Info" : "Pass"}</Badge>;
  if (overrule) return <Badge tone="accent">Overruled</Badge>;
  return status === "fail" ? <Badge tone="bad">Fail</Badge> : <Badge tone="warn">Warn</Badge>;
}

function EvidenceItem({ gate, section, index }: Props & { index: number }): ReactNode {
  const evidence = gate.evidence[index] as Evidence;
  const place = diffPlaceOf(evidence);
  const pair = gate.clones?.[index];
  const where = `${evidence.file}:${evidence.line}`;
  return (
    <li className="wrap-anywhere">
      {!isOfWholeSeries(evidence) && (
        <span className="mr-2 font-mono text-xs">
          {place ? (
            <Link className="link" href={diffHref(section.seriesId, section.postingId, place)}>
              #{place.patch} {where}
            </Link>
          ) : (
            `${where} (in the tree)`
          )}
        </span>
      )}
      {evidence.message}
      {pair && <CloneComparison pair={pair} />}
    </li>
  );
}

function EvidenceList(props: Props): ReactNode {
  const { evidence } = props.gate;
  const items = evidence
    .slice(0, EVIDENCE_LISTED)
    .map((_, index) => <EvidenceItem key={index} {...props} index={index} />);
  const shown = items.length > EVIDENCE_SHOWN + 1 ? EVIDENCE_SHOWN : items.length;
  return (
    <>
      <ul className="flex flex-col gap-1">{items.slice(0, shown)}</ul>
      {items.length > shown && (
        <details>
          <summary className="cursor-pointer py-1 text-muted text-xs">{evidence.length - shown} more</summary>
          <ul className="flex flex-col gap-1">{items.slice(shown)}</ul>
          {evidence.length > items.length && <p className="text-muted">The rest are marked in the diff.</p>}
        </details>
      )}
    </>
  );
}

function Overruling({ gate: { name, overrule }, section: { viewer, postingId } }: Props): ReactNode {
  const isMaintainer = can(viewer.actor, "maintainer");
  if (overrule) {
    return (
      <>
        <p className="wrap-anywhere grow basis-60">
          Overruled by {overrule.actorName} on <Time at={overrule.createdAt} />: {overrule.reason}
        </p>
        {isMaintainer && (
          <ApiButton
            small
            route="DELETE /postings/{id}/overrules/{gate}"
            input={{ id: postingId, gate: name }}
            done={`The ${name} gate counts again.`}
          >
            Withdraw
          </ApiButton>
        )}
      </>
    );
  }
  if (!isMaintainer) return null;
  return (
    <DialogButton small label="Overrule" title={`Overrule the ${name} gate`}>
      <ApiForm
        route="POST /postings/{id}/overrules"
        input={{ id: postingId, gate: name }}
        submit="Overrule"
        done={`The ${name} gate is overruled.`}
      >
        <Field label="Reason" hint="The gate stops counting for this version. The next version is checked afresh.">
          <Textarea name="reason" required rows={3} maxLength={2000} />
        </Field>
      </ApiForm>
    </DialogButton>
  );
}

export function GateRow({ gate, section }: Props): ReactNode {
  const { name, status, summary, reasons, evidence } = gate;
  return (
    <ExpandableRow badge={<StatusBadge gate={gate} />} name={name} summary={summary} open={status !== "pass"}>
      {evidence.length > 0 && (
        <>
          <EvidenceList gate={gate} section={section} />
          {status !== "pass" && (
            <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 text-xs">
              <p className={`grow text-muted ${gate.overrule ? "basis-full" : "basis-60"}`}>{reasons.join(". ")}.</p>
              <Overruling gate={gate} section={section} />
            </div>
          )}
        </>
      )}
    </ExpandableRow>
  );
}
