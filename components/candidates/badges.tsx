import { Check, CircleHelp, Minus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { TEST_RESULT_LABELS, type TestResult } from "@/lib/candidate/test-run";
import { VERDICTS, type Verdict } from "@/lib/candidate/verdict";

const TEST_TONES: Record<TestResult, Tone> = {
  stopped: "good",
  uncontrolled: "warn",
  inconclusive: "warn",
  still_crashes: "bad",
  other_crash: "bad",
  does_not_build: "bad",
  does_not_apply: "bad",
  could_not_test: "warn",
  not_run: "neutral",
};

const ICONS: Partial<Record<Tone, ReactNode>> = {
  good: <Check />,
  warn: <CircleHelp />,
  bad: <X />,
  neutral: <Minus />,
};

export function TestBadge({ result, reason }: { result: TestResult; reason?: string }): ReactNode {
  return (
    <Badge tone={TEST_TONES[result]} title={reason}>
      {ICONS[TEST_TONES[result]]}
      {TEST_RESULT_LABELS[result]}
    </Badge>
  );
}

const VERDICT_TONES: Record<Verdict, Tone> = { plausible: "good", helpful: "warn", incorrect: "bad" };

export function VerdictBadge({ verdict }: { verdict: Verdict | null }): ReactNode {
  if (!verdict) return <Badge>Not judged</Badge>;
  return (
    <Badge tone={VERDICT_TONES[verdict]} title={VERDICTS[verdict].meaning}>
      {VERDICTS[verdict].label}
    </Badge>
  );
}
