"use client";

import { Pause, Play, RotateCcw } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { ApiForm } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { formatClock } from "@/components/findings/stopwatch";
import { Options } from "@/components/labelled-options";
import { Button } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/dialog";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import { SERIES_STATES } from "@/lib/series/state";
import { useReviewTimer } from "./use-review-timer";

export function ReviewForm({ postingId, patchNumbers }: { postingId: number; patchNumbers: number[] }): ReactNode {
  const outcome = useRef<HTMLSelectElement>(null);
  const [typed, setTyped] = useState("");
  const timer = useReviewTimer(postingId);
  const { run } = useAction();
  useShortcuts([
    { keys: "r", label: "Record a review", run: () => outcome.current?.focus() },
    { keys: "t", label: "Start or pause the review timer", run: timer.toggle },
  ]);
  const timed = typed.trim() === "" && timer.seconds > 0;

  const recorded = ({ id }: { id: number }): void => {
    timer.clear();
    setTyped("");
    showToast({ message: "Review recorded.", undo: () => run(() => callApi("DELETE", `/reviews/${id}`)) });
  };

  return (
    <ApiForm
      path={`/postings/${postingId}/reviews`}
      body={{ timed, minutes: timed ? timer.seconds / 60 : typed }}
      submit="Record review"
      onDone={recorded}
      reset
    >
      <Field label="Outcome">
        <Select ref={outcome} name="outcome" required defaultValue="" aria-keyshortcuts="r">
          <option value="" disabled>
            Choose…
          </option>
          <Options of={SERIES_STATES} />
        </Select>
      </Field>
      <div className="flex items-end gap-2">
        <Field label="Time spent" className="grow">
          <Input
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            placeholder={timer.seconds > 0 ? `${formatClock(timer.seconds)} by the timer` : "90, 1.5h or 1h30"}
            autoComplete="off"
          />
        </Field>
        <Button onClick={timer.toggle} aria-keyshortcuts="t">
          {timer.isRunning ? <Pause /> : <Play />}
          {timer.isRunning ? "Pause" : "Timer"}
          <KeyHint keys="t" />
        </Button>
        {timer.seconds > 0 && (
          <Button variant="quiet" aria-label="Reset the timer" onClick={timer.clear}>
            <RotateCcw />
          </Button>
        )}
      </div>
      <details>
        <summary className="text-muted text-xs">
          Note{patchNumbers.length > 1 && ", patches read"} and follow-up work
        </summary>
        <div className="mt-2 flex flex-col gap-3">
          <Field label="Note">
            <Textarea name="note" rows={2} maxLength={2000} />
          </Field>
          {patchNumbers.length > 1 && (
            <fieldset className="flex flex-wrap gap-x-3 gap-y-1">
              <legend className="mb-1 font-medium text-xs">Patches read</legend>
              {patchNumbers.map((number) => (
                <Checkbox key={number} name="patchNumbers" value={number} label={number} />
              ))}
            </fieldset>
          )}
          <Field label="Follow-up work caused">
            <Textarea
              name="followUp"
              rows={2}
              maxLength={2000}
              placeholder="What this leaves for you or others to do"
            />
          </Field>
          <div className="flex items-end gap-3">
            <Field label="Follow-up time">
              <Input name="followUpMinutes" placeholder="4h" autoComplete="off" />
            </Field>
            <span className="whitespace-nowrap pb-1.5">
              <Checkbox name="followUpEstimated" label="Still to do" />
            </span>
          </div>
        </div>
      </details>
    </ApiForm>
  );
}
