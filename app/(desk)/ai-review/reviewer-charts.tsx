import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import type { RowsQuery } from "@/components/charts/rows-href";
import { FINDING_CLASSES, VERDICTS } from "@/lib/cost/finding";
import { inPercent } from "@/lib/cost/statistics";
import type { AiReviewReport } from "@/lib/services/findings/ai-review-report";
import { countOf } from "@/lib/text/count";
import type { NamedFigures } from "./reviewer-table";

type Props = {
  report: AiReviewReport;
  reviewers: NamedFigures[];
  subsystems: NamedFigures[];
  findingsHref: (query?: RowsQuery) => string;
};

export function ReviewerCharts({ report: { total, classes }, reviewers, subsystems, findingsHref }: Props): ReactNode {
  const className = ({ findingClass }: (typeof classes)[number]): string =>
    findingClass ? FINDING_CLASSES[findingClass] : "No class";
  const judged = [...reviewers, ...(subsystems.length > reviewers.length ? subsystems : [])].filter(
    (row) => row.checked > 0,
  );
  return (
    <div className="grid gap-3 md:grid-cols-2">
      <BarChart
        title="Wrong beside unique"
        unit="%"
        category="Reviewer"
        sample={countOf(total.checked, "checked finding")}
        description="A finding that no person made is worth little if it is often false."
        series={[
          { key: "unique", label: "Unique, of checked findings", tone: 1 },
          { key: "wrong", label: "Wrong, of checked findings", tone: 2 },
          { key: "uniqueWrong", label: "Wrong, of unique findings", tone: 4 },
        ]}
        rows={judged.map(({ name, href, checked, uniqueShare, wrongShare, uniqueWrongShare }) => ({
          label: name,
          href,
          count: checked,
          values: {
            unique: inPercent(uniqueShare),
            wrong: inPercent(wrongShare),
            uniqueWrong: inPercent(uniqueWrongShare),
          },
        }))}
        maxRows={6}
        rowsHref={findingsHref()}
        empty="No claim has a verdict yet. Choose “Check claims”: each takes one key."
      />
      <BarChart
        title="Findings by verdict"
        unit="findings"
        category="Subsystem"
        sample={countOf(total.findings, "finding")}
        description="A posting in two subsystems counts in both."
        stacked
        series={[
          { key: "confirmed", label: VERDICTS.confirmed, tone: 1 },
          { key: "same_as_human", label: VERDICTS.same_as_human, tone: 3 },
          { key: "pre_existing", label: VERDICTS.pre_existing, tone: 5 },
          { key: "false", label: VERDICTS.false, tone: 4 },
          { key: "unverified", label: VERDICTS.unverified, tone: 2 },
        ]}
        rows={subsystems.map(({ name, href, verdicts }) => ({ label: name, href, values: verdicts }))}
        maxRows={10}
        rowsHref={findingsHref()}
      />
      <BarChart
        title="AI findings by class"
        unit="findings"
        category="Class"
        sample={countOf(total.findings, "finding")}
        description="AI reviewers give no class. Until a person sets one, it is guessed from the wording."
        stacked
        series={[
          { key: "classified", label: "Set by a person" },
          { key: "suggested", label: "Not set; estimated from the wording", estimated: true },
        ]}
        rows={classes.map((row) => ({
          label: className(row),
          href: findingsHref({ findingClass: row.findingClass ?? "none" }),
          values: { classified: row.classified, suggested: row.suggested },
        }))}
        rowsHref={findingsHref()}
      />
      <BarChart
        title="Human findings that the AI made too"
        unit="findings"
        category="Class"
        sample={countOf(total.humanFindings, "human finding")}
        description="On the postings that the AI reviewed. Shows which classes it misses."
        stacked
        series={[
          { key: "reproduced", label: "Reproduced", tone: 1 },
          { key: "missed", label: "Not reproduced", tone: 2 },
        ]}
        rows={classes
          .filter((row) => row.human > 0)
          .map((row) => ({
            label: className(row),
            href: findingsHref({ findingClass: row.findingClass ?? "none", byAi: false, reviewer: null }),
            values: { reproduced: row.reproduced, missed: row.human - row.reproduced },
          }))}
        rowsHref={findingsHref({ byAi: false, reviewer: null })}
        empty="No human findings are recorded on these postings. On a series' discussion, select text in a reply to make one."
      />
    </div>
  );
}
