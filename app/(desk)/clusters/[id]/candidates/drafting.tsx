import { WandSparkles } from "lucide-react";
import type { ReactNode } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { CostText } from "@/components/candidates/cost-text";
import { Badge, type Tone } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { LiveProgress } from "@/components/ui/live-progress";
import { Facts, Notice } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { ACTIVE, type DraftRunView, draftingSetup } from "@/lib/services/drafting/draft-runs";
import { countOf, formatCount } from "@/lib/text/count";
import { StepRow } from "./step-row";

const { Checkbox } = controlsFor<"POST /clusters/{id}/drafts">();

const STATUSES: Record<DraftRunView["status"], { tone: Tone; label: string }> = {
  queued: { tone: "accent", label: "Waiting" },
  running: { tone: "accent", label: "Drafting" },
  drafted: { tone: "good", label: "Drafted" },
  exhausted: { tone: "warn", label: "Budget spent" },
  failed: { tone: "bad", label: "Failed" },
};

export function DraftButton({
  clusterId,
  isPrivate,
  caution,
}: {
  clusterId: number;
  isPrivate: boolean;
  caution: ReactNode;
}): ReactNode {
  const setup = draftingSetup();
  const label = (
    <>
      <WandSparkles /> Draft a fix
    </>
  );
  if (!setup.ready) {
    return (
      <DialogButton small variant="quiet" label={label} title="Drafting is not set up">
        <p>{setup.problem ?? "An admin turns it on by starting the server with these environment variables:"}</p>
        <Facts facts={setup.missing.map(({ variable, meaning }) => [variable, meaning])} />
        <p className="text-muted">OOPSDESK_MODEL_KEY holds the endpoint's key, if it has one.</p>
      </DialogButton>
    );
  }
  const { model, tests, limits } = setup;
  return (
    <DialogButton small label={label} title="Draft a fix">
      {caution}
      <ApiForm
        route="POST /clusters/{id}/drafts"
        input={{ id: clusterId }}
        submit="Start drafting"
        done="Drafting has started."
      >
        <p>
          The crash report, the functions in its stacks, the subsystem's guidance and earlier feedback are sent to the
          model's server.
        </p>
        {isPrivate && (
          <Checkbox required name="sendPrivate" label="This bug is private. Send it to the model all the same." />
        )}
        <Facts
          facts={[
            ["Model", model],
            ["Budget", `${countOf(limits.rounds, "round")} and ${countOf(limits.tokens, "token")} at most`],
            [
              "Testing",
              tests
                ? "With a C reproducer and its config, or a test command: the control first, then each patch"
                : "Off on this server",
            ],
          ]}
        />
      </ApiForm>
    </DialogButton>
  );
}

function Step({
  step: { round, kind, summary, detail, failed, costEntry, milliseconds },
}: {
  step: DraftRunView["steps"][number];
}): ReactNode {
  const { inputTokens = null, outputTokens = null, basis } = costEntry ?? {};
  const tokens =
    inputTokens === null
      ? "tokens unknown"
      : `${basis === "estimated" ? "about " : ""}${formatCount(inputTokens)} in, ${formatCount(outputTokens ?? 0)} out`;
  const label = round ? `${round}. ${kind}` : kind;
  return <StepRow {...{ label, summary, failed, detail, milliseconds }} note={costEntry && tokens} />;
}

type RunsProps = { runs: DraftRunView[]; currency: string; canStop: boolean };

export function DraftRuns({ runs, currency, canStop }: RunsProps): ReactNode {
  return runs.map(({ id, status, model, actorName, createdAt, message, cost, steps }) => {
    const isActive = ACTIVE.includes(status);
    return (
      <details key={id} open={isActive} className="px-3 py-2">
        <summary className="wrap-anywhere cursor-pointer">
          <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge> {model}:{" "}
          <CostText cost={cost} currency={currency} />{" "}
          <span className="text-muted text-xs">
            {actorName}, <Time at={createdAt} exact />
          </span>
          {status !== "drafted" && message && (
            <span className="block text-muted text-xs">{message.split("\n")[0]}</span>
          )}
        </summary>
        <ol aria-label="Steps" className="mt-2 text-xs">
          {steps.map((step) => (
            <Step key={step.id} step={step} />
          ))}
        </ol>
        {status === "queued" && <Notice>It starts when a worker is free.</Notice>}
        {isActive && <LiveProgress />}
        {isActive && canStop && (
          <div className="mt-2">
            <ApiButton small route="POST /drafts/{id}/stop" input={{ id }} done="Drafting stopped.">
              Stop drafting
            </ApiButton>
          </div>
        )}
      </details>
    );
  });
}
