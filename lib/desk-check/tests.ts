import { countOf, formatCount } from "@/lib/text/count";
import { growthByFile } from "./file-growth";
import type { GateInput } from "./input";
import type { Measurement } from "./measurement";

export function isTestPath(path: string): boolean {
  return /(?:^|\/)(?:tools\/testing|selftests|tests?|kunit)\/|(?:^|[/_-])(?:kunit|(?:self)?tests?)[._-][^/]*$/.test(
    path,
  );
}

/** Information only: it has no metric, so no threshold can be set on it. */
export function measureTests(input: GateInput): Measurement {
  const files = growthByFile(input);
  const tests = files.filter(({ place, added }) => added > 0 && isTestPath(place.file));
  const [inTests = 0, inAll = 0] = [tests, files].map((list) => list.reduce((sum, { added }) => sum + added, 0));
  const share = `${Math.round((100 * inTests) / inAll)}% of the added lines (${formatCount(inTests)})`;
  return {
    summary:
      inTests > 0
        ? `${share} are the series' own tests. They share its author's reading of the problem.`
        : "The series adds no tests.",
    metrics: {},
    evidence: tests.map(({ place, added }) => ({ ...place, message: `${countOf(added, "line")} of tests added.` })),
  };
}
