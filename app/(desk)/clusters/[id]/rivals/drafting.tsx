import { WandSparkles } from "lucide-react";
import type { ReactNode } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { CostText } from "@/components/candidates/cost-text";
import { Badge, type Tone } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Checkbox } from "@/components/ui/field";
import { LiveProgress } from "@/components/ui/live-progress";
import { Facts, Notice, Preformatted } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { ACTIVE, type DraftRunView, draftingSetup } from "@/lib/services/drafting/draft-runs";
import { countOf, formatCount } from "@/lib/text/count";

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
        <p className="text-muted">
          OOPSDESK_MODEL_KEY holds the endpoint's key, if it has one. With OOPSDESK_DRAFT_TEST, drafts are tested as
          well; that command runs model-written code and belongs in a VM.
        </p>
      </DialogButton>
    );
  }
  const { model, tests, limits } = setup;
  return (
    <DialogButton small label={label} title="Draft a fix">
      {caution}
      <ApiForm path={`/clusters/${clusterId}/drafts`} submit="Start drafting" done="Drafting has started.">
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
            ["Testing", tests ? "The control runs first, then each patch" : "None: no test command is set"],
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
  const line = (
    <span className="inline-flex w-[calc(100%-1rem)] flex-wrap gap-x-3">
      <span className="w-32 text-muted">{round ? `${round}. ${kind}` : kind}</span>
      <span className={`wrap-anywhere grow basis-48 ${failed ? "text-bad" : ""}`}>{summary}</span>
      <span className="text-muted tabular-nums">
        {costEntry && `${tokens} · `}
        {(milliseconds / 1000).toFixed(1)} s
      </span>
    </span>
  );
  if (!detail) return <li className="py-0.5 pl-2.5">{line}</li>;
  return (
    <li>
      <details>
        <summary className="cursor-pointer py-0.5">{line}</summary>
        <Preformatted className="max-h-72 whitespace-pre-wrap">{detail}</Preformatted>
      </details>
    </li>
  );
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
            <ApiButton small path={`/drafts/${id}/stop`} done="Drafting stopped.">
              Stop drafting
            </ApiButton>
          </div>
        )}
      </details>
    );
  });
}
