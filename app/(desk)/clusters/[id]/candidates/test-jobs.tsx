import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { TestBadge } from "@/components/candidates/badges";
import { Badge, type Tone } from "@/components/ui/badge";
import { LiveProgress } from "@/components/ui/live-progress";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import { UNDER_WAY } from "@/lib/services/test-jobs/queue-tests";
import type { TestView } from "@/lib/services/test-jobs/read-tests";
import { nameOf, type OfferedProps } from "./candidate-columns";
import { StepRow } from "./step-row";

const STATUSES: Record<TestView["status"], { tone: Tone; label: string }> = {
  queued: { tone: "accent", label: "Waiting" },
  running: { tone: "accent", label: "Testing" },
  done: { tone: "neutral", label: "Done" },
  stopped: { tone: "neutral", label: "Cancelled" },
  failed: { tone: "warn", label: "Could not test" },
};

export function TestAllButton({ clusterId }: { clusterId: number }): ReactNode {
  return (
    <ApiButton small route="POST /clusters/{id}/tests" input={{ id: clusterId }} done="The tests are queued.">
      <FlaskConical /> Test all
    </ApiButton>
  );
}

function TestJob({ test, offered, waitsFor }: { test: TestView; offered: OfferedProps; waitsFor: string }): ReactNode {
  const { id, postingId, status, result, reason, message, steps, runs, actorName, createdAt } = test;
  const isUnderWay = UNDER_WAY.includes(status);
  const candidate = offered.outlines.find((one) =>
    [one, ...one.earlierVersions].some((version) => version.postingId === postingId),
  );
  const name = candidate
    ? `${nameOf(candidate)} ${candidate.postingId === postingId ? candidate.title : "in an earlier version"}`
    : "a detached patch";
  return (
    <section aria-label={`Test ${id}`} className="flex items-start gap-3 px-3 py-2">
      <details open={status === "running"} className="min-w-0 grow">
        <summary className="wrap-anywhere cursor-pointer">
          {result ? (
            <TestBadge result={result} />
          ) : (
            <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
          )}{" "}
          Test of {name}{" "}
          <span className="text-muted text-xs">
            {actorName}, <Time at={createdAt} exact />
          </span>
          <span className="block text-muted text-xs">
            {status === "queued" ? waitsFor : (reason ?? message)}
            {status === "running" && "…"}
          </span>
        </summary>
        <ol aria-label="Steps" className="mt-2 text-xs">
          {steps.map((step, index) => (
            <StepRow key={index} {...step} />
          ))}
        </ol>
        {runs.map((run) => (
          <a
            key={run.id}
            className="link mt-1 block w-fit pl-2.5 text-xs"
            href={apiAddress("GET /test-runs/{id}/log", { id: run.id })}
          >
            Console
            {runs.length > 1 && ` of ${offered.bugs.find((bug) => bug.id === run.bugId)?.title ?? `bug ${run.bugId}`}`}
          </a>
        ))}
      </details>
      {isUnderWay && offered.canJudge && (
        <ApiButton small route="POST /tests/{id}/stop" input={{ id }} done="Test stopped.">
          Stop
        </ApiButton>
      )}
    </section>
  );
}

export function TestJobs({ offered, testsHere }: { offered: OfferedProps; testsHere: boolean }): ReactNode {
  const waitsFor = testsHere
    ? "It starts when a worker is free."
    : "This server has no kernel tree, or leaves tests to others. It waits for a worker with one; an admin adds a tree under Settings, Trees.";
  return (
    <>
      {offered.tests.map((test) => (
        <TestJob key={test.id} {...{ test, offered, waitsFor }} />
      ))}
      {offered.tests.some(({ status }) => UNDER_WAY.includes(status)) && <LiveProgress />}
    </>
  );
}
