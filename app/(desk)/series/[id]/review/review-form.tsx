"use client";

import { Pause, Play, RotateCcw } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { ActionForm, ApiButton, sendForm } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { controlsFor } from "@/components/api/controls";
import { useAction } from "@/components/api/use-action";
import { formatClock } from "@/components/findings/stopwatch";
import { Options } from "@/components/labelled-options";
import { useDraftReview } from "@/components/review/draft-review";
import { fetchReplies, RepliesDialog } from "@/components/review/review-replies";
import { Kbd } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import { CLOSINGS } from "@/lib/review/place";
import type { ReviewReply } from "@/lib/review/replies";
import { SERIES_STATES } from "@/lib/series/state";
import { countOf } from "@/lib/text/count";
import { useReviewClock } from "./use-review-clock";

const { Checkbox, Input, Select, Textarea } = controlsFor<"POST /postings/{id}/reviews">();

/** Less is a glance to note an outcome, and the reviewing happened elsewhere. */
const LEAST_SECONDS = 60;

export function WithdrawReview({ reviewId }: { reviewId: number }): ReactNode {
  const draft = useDraftReview();
  const confirm = "Withdraw this review and its minutes? Its comments become their author's draft again.";
  return (
    <ApiButton
      small
      variant="quiet"
      route="DELETE /reviews/{id}"
      input={{ id: reviewId }}
      confirm={confirm}
      done="Review withdrawn."
      onDone={draft?.reload}
    >
      Withdraw
    </ApiButton>
  );
}

type Props = { postingId: number; userId: number | null; patchNumbers: number[] };

export function ReviewForm({ postingId, userId, patchNumbers }: Props): ReactNode {
  const outcomeField = useRef<HTMLSelectElement>(null);
  const [chosen, setChosen] = useState("");
  const [closing, setClosing] = useState("");
  const [typed, setTyped] = useState("");
  const [replies, setReplies] = useState<ReviewReply[]>([]);
  const clock = useReviewClock(`${userId}:${postingId}`);
  const draft = useDraftReview();
  const { run } = useAction();
  const comments = draft?.comments.filter(({ text }) => text.trim()).length ?? 0;
  const implied =
    closing === "applied" ? "accepted" : closing ? "under_review" : comments > 0 ? "changes_requested" : "";
  const isTimed = clock.seconds >= (comments > 0 || (closing in CLOSINGS && closing !== "applied") ? 1 : LEAST_SECONDS);
  const prepare = (next?: string): void => {
    if (next) setClosing(next);
    outcomeField.current?.focus();
  };
  useShortcuts([
    { keys: "r", label: "Finish the review (then Enter)", run: () => prepare() },
    { keys: "Shift+R", label: "Finish with Reviewed-by (then Enter)", run: () => prepare("Reviewed-by") },
    { keys: "y", label: "Finish with “Applied, thanks” (then Enter)", run: () => prepare("applied") },
    { keys: "t", label: "Pause or resume the review clock", run: clock.toggle },
  ]);

  const finish = async (form: HTMLFormElement): Promise<void> => {
    const timed = typed.trim() === "" && isTimed;
    const minutes = timed ? clock.seconds / 60 : typed;
    await draft?.flush();
    const { id } = await sendForm(form, "POST /postings/{id}/reviews", { id: postingId, timed, minutes });
    clock.clear();
    form.reset();
    for (const set of [setTyped, setChosen, setClosing]) set("");
    outcomeField.current?.blur();
    const undo = async (): Promise<void> => {
      await callApi("DELETE /reviews/{id}", { id });
      await draft?.reload();
    };
    showToast({ message: "Review recorded.", undo: () => run(undo) });
    await draft?.reload();
    setReplies(await fetchReplies(id));
  };

  return (
    <>
      <ActionForm submit="Finish review" onSubmit={finish}>
        <p className="text-muted text-xs">
          {comments > 0 ? (
            `${countOf(comments, "comment")} in your draft.`
          ) : (
            <>
              To comment on a line, click its margin, or move with <Kbd>n</Kbd> and <Kbd>p</Kbd> and press <Kbd>c</Kbd>.
            </>
          )}
        </p>
        <div className="grid grid-cols-[4fr_3fr] gap-2">
          <Field label="Outcome">
            <Select
              ref={outcomeField}
              name="outcome"
              required
              value={chosen || implied}
              onChange={(event) => setChosen(event.target.value)}
              aria-keyshortcuts="r"
            >
              <option value="" disabled>
                Choose…
              </option>
              <Options of={SERIES_STATES} />
            </Select>
          </Field>
          <Field label="Reply with">
            <Select name="closing" value={closing} onChange={(event) => setClosing(event.target.value)}>
              <option value="">No tag</option>
              <Options of={CLOSINGS} />
            </Select>
          </Field>
        </div>
        <div className="flex items-end gap-2">
          <Field label="Time spent" className="grow">
            <Input
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              placeholder={isTimed ? `${formatClock(clock.seconds)} by the clock` : "90, 1.5h or 1h30"}
              autoComplete="off"
            />
          </Field>
          <Button onClick={clock.toggle} aria-keyshortcuts="t">
            {clock.isPaused ? <Play /> : <Pause />}
            {clock.isPaused ? "Resume" : "Pause"}
            <KeyHint keys="t" />
          </Button>
          {isTimed && (
            <Button variant="quiet" aria-label="Reset the clock" onClick={clock.clear}>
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
                <legend className="mb-1 font-medium text-xs">Patches read, if not all: a tag goes to these</legend>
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
      </ActionForm>
      {replies.length > 0 && <RepliesDialog replies={replies} onClose={() => setReplies([])} />}
    </>
  );
}
