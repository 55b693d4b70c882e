import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import type { SourceView } from "@/lib/services/sources/manage-sources";
import { PROGRESS_UNITS } from "@/lib/sources/source-config";
import { countOf, formatCount } from "@/lib/text/count";
import { SourceSchedule } from "./source-schedule";

function StateBadge({ source }: { source: SourceView }): ReactNode {
  const { state, lastError, lastSuccessAt, startedAt, rejected } = source;
  if (state === "running") return <Badge tone="accent">Reading</Badge>;
  if (state === "waiting") return <Badge tone="accent">Waiting for its turn</Badge>;
  if (lastError) return <Badge tone="bad">Failed</Badge>;
  if (!lastSuccessAt || !startedAt || lastSuccessAt < startedAt) return <Badge>Stopped</Badge>;
  return rejected > 0 ? <Badge tone="warn">Done, in part</Badge> : <Badge tone="good">Done</Badge>;
}

function Progress({
  source: { name, config, state, done, total, added, unchanged },
}: {
  source: SourceView;
}): ReactNode {
  if (total === null) return state === "running" && <p className="text-xs">Looking for what is new…</p>;
  const counts = `${formatCount(added)} added, ${formatCount(unchanged)} unchanged`;
  if (done >= total) return <p className="text-xs">Last run: {total === 0 ? "nothing new" : counts}.</p>;
  return (
    <p className="flex flex-wrap items-center gap-x-2 text-xs">
      <progress value={done} max={total} aria-label={`Progress of ${name}`} className="h-2 w-40 accent-accent" />
      {formatCount(done)} of {formatCount(total)} {PROGRESS_UNITS[config.kind]}: {counts}
    </p>
  );
}

function Actions({ source: { id, name, state, intervalMinutes } }: { source: SourceView }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <SourceSchedule id={id} name={name} minutes={intervalMinutes ?? 0} />
      {state === "idle" ? (
        <ApiButton route="POST /sources/{id}/run" input={{ id }}>
          Read now
        </ApiButton>
      ) : (
        <ApiButton route="POST /sources/{id}/stop" input={{ id }}>
          Stop
        </ApiButton>
      )}
      <ApiButton
        variant="quiet"
        route="POST /sources/{id}/run"
        input={{ id, fromStart: true }}
        confirm={`Read all of ${name} again? Nothing is stored twice.`}
      >
        Start over
      </ApiButton>
      <ApiButton
        variant="quiet"
        route="DELETE /sources/{id}"
        input={{ id }}
        confirm={`Remove ${name}? What it brought in stays.`}
      >
        Remove
      </ApiButton>
    </div>
  );
}

export function SourceRow({ source }: { source: SourceView }): ReactNode {
  const { name, location, config, state, lastSuccessAt, dueAt, lastError, notice, rejected, rejections } = source;
  const scope =
    "lists" in config
      ? `${config.lists.join(" and ")} bugs`
      : "since" in config && config.since && `since ${config.since}`;
  return (
    <li className="flex flex-col gap-2 p-3">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2">
        <div className="flex min-w-0 grow basis-64 flex-col gap-0.5">
          <h3 className="wrap-anywhere font-medium">
            {name} <StateBadge source={source} /> <PrivateBadge of={source} />
          </h3>
          <p className="wrap-anywhere text-muted text-xs">{[location, scope].filter(Boolean).join(", ")}</p>
          <p className="text-muted text-xs">
            Last success: {lastSuccessAt ? <Time exact at={lastSuccessAt} /> : "never"}.
            {state === "idle" && dueAt && (
              <>
                {" "}
                Next run: <Time exact at={dueAt} />.
              </>
            )}
          </p>
          <Progress source={source} />
        </div>
        <Actions source={source} />
      </div>
      {state === "running" && notice && <Notice tone="warn">{notice}</Notice>}
      {state === "idle" && lastError && <Notice tone="bad">{lastError}</Notice>}
      {rejected > 0 && (
        <details className="text-xs">
          <summary className="cursor-pointer text-warn">{countOf(rejected, "item")} rejected</summary>
          <ul className="wrap-anywhere mt-1 flex flex-col gap-1 font-mono">
            {rejections.map((rejection, index) => (
              <li key={index}>{rejection}</li>
            ))}
            {rejected > rejections.length && <li>and {formatCount(rejected - rejections.length)} more</li>}
          </ul>
        </details>
      )}
    </li>
  );
}
