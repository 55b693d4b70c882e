import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import { groupBy } from "@/lib/collections";
import { REVEAL_FACTORS } from "@/lib/lineage/reveal";
import type { LifetimeReport, Span } from "@/lib/services/lineage/lifetimes";
import { countOf } from "@/lib/text/count";

const NEEDS_REVEAL = "Give revealing dates on a cluster's page, or import them as CSV.";

export const SPAN_WORDS: Record<Span, { name: string; meaning: string; empty: string }> = {
  toFind: {
    name: "Time to find",
    meaning: "From the cause to the first crash.",
    empty: "No cause has a date yet. Bisections and a kernel tree supply them.",
  },
  toFix: {
    name: "Time to fix",
    meaning: "From the first crash to the fix. Bugs that only went quiet do not count.",
    empty: "No fix has a date yet.",
  },
  d1: { name: "D1, hidden", meaning: "From the cause until the fuzzer could trigger it.", empty: NEEDS_REVEAL },
  d2: { name: "D2, reachable but unfound", meaning: "From then until it did.", empty: NEEDS_REVEAL },
};

const SHOWN_SUBSYSTEMS = 14;

export type HrefOf = (changes: { subsystem?: string; span: Span }) => string;

export function SpanChart({ span, report, hrefOf }: { span: Span; report: LifetimeReport; hrefOf: HrefOf }): ReactNode {
  const { name, meaning, empty } = SPAN_WORDS[span];
  const summaries = report.medians.filter((summary) => summary.span === span).sort((a, b) => b.count - a.count);
  const rows = summaries.flatMap(({ subsystem, median, count }) =>
    subsystem
      ? [{ label: `${subsystem} (${count})`, values: { median }, count, href: hrefOf({ subsystem, span }) }]
      : [],
  );
  return (
    <BarChart
      title={`${name} by subsystem`}
      unit="days"
      category="Subsystem"
      description={`${meaning} The best-sampled subsystems come first, with their sample sizes.`}
      sample={countOf(summaries.find(({ subsystem }) => subsystem === null)?.count ?? 0, "cluster")}
      series={[{ key: "median", label: "Median" }]}
      rows={rows}
      maxRows={SHOWN_SUBSYSTEMS}
      rowsHref={hrefOf({ span })}
      empty={empty}
    />
  );
}

export function FactorChart({ report, hrefOf }: { report: LifetimeReport; hrefOf: HrefOf }): ReactNode {
  const rows = [...groupBy(report.factors, ({ subsystem }) => subsystem)].map(([subsystem, counts]) => {
    const countOfFactors = (...factors: string[]): number =>
      counts.filter(({ factor }) => factors.includes(factor)).reduce((sum, { count }) => sum + count, 0);
    const values = Object.fromEntries(Object.keys(REVEAL_FACTORS).map((factor) => [factor, countOfFactors(factor)]));
    const count = countOfFactors(...Object.keys(REVEAL_FACTORS));
    return {
      label: subsystem ?? "All",
      values,
      count,
      href: hrefOf({ subsystem: subsystem ?? undefined, span: "d2" }),
    };
  });
  return (
    <BarChart
      title="Revealing factors by subsystem"
      unit="clusters"
      category="Subsystem"
      description="What made each bug reachable. A revealing date also splits its time to find into D1 and D2."
      sample={countOf(rows.find(({ label }) => label === "All")?.count ?? 0, "cluster")}
      series={Object.entries(REVEAL_FACTORS).map(([key, label]) => ({ key, label }))}
      rows={rows.sort((a, b) => b.count - a.count)}
      maxRows={SHOWN_SUBSYSTEMS}
      rowsHref={hrefOf({ span: "d2" })}
      empty={NEEDS_REVEAL}
      className="lg:col-span-2"
      stacked
    />
  );
}
