import { ChevronRight } from "lucide-react";
import { cache, type ReactNode } from "react";
import { DeskResultBadge } from "@/components/desk-result-badge";
import type { DiffMark } from "@/components/diff/diff-mark";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Facts, Panel } from "@/components/ui/page";
import { isOfWholeSeries } from "@/lib/desk-check/measurement";
import { can } from "@/lib/services/actor";
import { priceReview } from "@/lib/services/desk-check/price-review";
import {
  objectionsIn,
  type ShownDeskCheck,
  type ShownGate,
  showDeskCheck,
} from "@/lib/services/desk-check/show-desk-check";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "../section";
import { ExpandableRow } from "./expandable-row";
import { diffPlaceOf, GateRow } from "./gate-row";
import { ReplyButtons } from "./reply-buttons";
import { formatRange, ReviewPriceRow } from "./review-price";

/** The panel and the diff's marks both need it. */
const loadDeskCheck = cache(showDeskCheck);

/** These share one row, so that a clean check does not push the patch off the screen. */
const isQuiet = ({ status, evidence }: ShownGate): boolean => status === "pass" && evidence.length === 0;

/** A UAPI change is to be reviewed first, whatever its status. */
const placeOf = ({ name, status }: ShownGate): number =>
  ["uapi", "fail", "warn", "pass"].indexOf(name === "uapi" ? name : status);

function Basis({ check, mayEdit }: { check: ShownDeskCheck; mayEdit: boolean }): ReactNode {
  const { thresholdsOf, treeFiles, problem } = check;
  const thresholds = thresholdsOf.length > 0 ? `Thresholds of ${thresholdsOf.join(" and ")}` : "Default thresholds";
  const settings = `/settings/desk-check${thresholdsOf[0] ? `?subsystem=${encodeURIComponent(thresholdsOf[0])}` : ""}`;
  return (
    <p className="wrap-anywhere border-t px-3 py-2 text-muted text-xs">
      {mayEdit ? (
        <Link className="link underline" href={settings}>
          {thresholds}
        </Link>
      ) : (
        thresholds
      )}
      .{" "}
      {problem ??
        (treeFiles ? `Read with ${countOf(treeFiles, "file")} from the kernel tree.` : "Read from the diff alone.")}
    </p>
  );
}

export async function DeskCheckPanel(section: SectionProps): Promise<ReactNode> {
  const { viewer, postingId } = section;
  const [check, price] = await Promise.all([loadDeskCheck(viewer.db, postingId), priceReview(viewer.db, postingId)]);
  const isMaintainer = can(viewer.actor, "maintainer");
  const passed = check.gates.filter(isQuiet);
  const notable = check.gates.filter((gate) => !isQuiet(gate)).toSorted((a, b) => placeOf(a) - placeOf(b));
  const isClean = check.verdict === "pass" && check.gates.every(({ status }) => status === "pass");
  const replies = check.verdict && isMaintainer && <ReplyButtons key={postingId} postingId={postingId} />;
  const actions = check.verdict && !isClean && (
    <>
      <DeskResultBadge result={check.verdict} />
      {replies}
    </>
  );
  const panel = (
    <Panel flush id="desk-check" title="Desk check" description={check.unchecked} actions={actions}>
      <ReviewPriceRow price={price} />
      {notable.map((gate) => (
        <GateRow key={`${postingId} ${gate.name}`} gate={gate} section={section} />
      ))}
      {passed.length > 0 && (
        <ExpandableRow
          badge={<Badge>Pass</Badge>}
          name={countOf(passed.length, "gate")}
          summary={passed.map(({ name }) => name).join(", ")}
        >
          <Facts facts={passed.map(({ name, summary }) => [name, summary])} />
        </ExpandableRow>
      )}
      {check.verdict ? (
        <Basis check={check} mayEdit={isMaintainer} />
      ) : (
        <p className="border-t px-3 py-2 text-muted">
          {check.problem ?? "This posting is large, so it is being checked in the background. Reload in a moment."}
        </p>
      )}
    </Panel>
  );
  if (!isClean) return panel;
  return (
    <div className="flex flex-wrap items-start gap-2">
      <details className="group/check min-w-0 grow basis-72">
        <summary className="flex min-h-6 cursor-pointer items-center gap-1 text-muted group-open/check:mb-2">
          <ChevronRight aria-hidden className="size-4 shrink-0 group-open/check:rotate-90" />
          The desk check found nothing. {check.note}{" "}
          {price.minutes && `Likely ${formatRange(price.minutes.likely)} of review.`}
        </summary>
        {panel}
      </details>
      {replies}
    </div>
  );
}

export async function deskCheckMarks({ viewer, postingId }: SectionProps): Promise<DiffMark[]> {
  return objectionsIn(await loadDeskCheck(viewer.db, postingId)).flatMap(({ name, status, evidence }) =>
    evidence.flatMap((item): DiffMark[] => {
      const place = diffPlaceOf(item);
      if (!place || isOfWholeSeries(item)) return [];
      return [{ ...place, tone: status === "fail" ? "bad" : "warn", label: name, message: item.message }];
    }),
  );
}
