"use client";

import { Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Input, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice, Panel } from "@/components/ui/page";
import { messageOf } from "@/lib/errors";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import type { ImportProgress } from "@/lib/services/import/run-import";
import type { ImportSummary } from "@/lib/services/reports/import-sink";
import { describeCounts, ImportResult } from "./import-result";
import { upload } from "./upload";

type State =
  | { step: "idle" }
  | { step: "running"; files: File[]; progress?: ImportProgress }
  | { step: "done"; summary: ImportSummary }
  | { step: "failed"; message: string };

function Progress({ files, progress }: { files: File[]; progress?: ImportProgress }): ReactNode {
  const done = Math.max(
    0,
    files.findIndex((file) => file.name === progress?.file),
  );
  const percent = progress && Math.floor((100 * (done + progress.fraction)) / files.length);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap justify-between gap-x-4">
        <span className="wrap-anywhere font-medium">
          {progress ? `${progress.file}: ${percent}%` : "Uploading and unpacking…"}
        </span>
        <span className="text-muted tabular-nums">{progress && describeCounts(progress)}</span>
      </div>
      <progress aria-label="Import progress" max={100} value={percent} className="w-full" />
      {progress && <p className="text-muted text-xs">You can leave this page: the import goes on.</p>}
    </div>
  );
}

export function ImportForm(): ReactNode {
  const router = useRouter();
  const [state, setState] = useState<State>({ step: "idle" });
  const [text, setText] = useState("");
  const [keepUnrecognised, setKeepUnrecognised] = useState(false);
  const [isPrivate, setPrivate] = useState(false);
  const [date, setDate] = useState("");
  const isRunning = state.step === "running";

  const start = async (files: File[], onAccepted?: () => void): Promise<void> => {
    if (files.length === 0) return;
    setState({ step: "running", files });
    try {
      const summary = await upload(files, { keepUnrecognised, isPrivate, date }, (progress) =>
        setState({ step: "running", files, progress }),
      );
      setState({ step: "done", summary });
      if (summary.rejected > 0) return router.refresh();
      setDate("");
      onAccepted?.();
    } catch (error) {
      setState({ step: "failed", message: messageOf(error) });
    }
    router.refresh();
  };

  return (
    <>
      <Panel>
        <Checkbox
          label="Private: only admins and I see what is new, until I add others"
          checked={isPrivate}
          onChange={(event) => setPrivate(event.target.checked)}
        />
        <div className="mt-3 grid gap-4 md:grid-cols-2">
          <div className="relative flex min-h-40 flex-col items-center justify-center gap-1.5 rounded-lg border border-muted/50 border-dashed p-4 text-center focus-within:border-accent hover:bg-raised">
            <Upload className="size-5 text-muted" />
            <p className="font-medium">Drop files here, or click to choose</p>
            <p className="max-w-sm text-muted text-xs">
              Logs, JSON Lines, syzbot JSON, mailboxes, patches, cost CSV or MAINTAINERS; gzip too. Up to{" "}
              {formatBytes(LIMITS.uploadBytes)} at a time, and {formatBytes(LIMITS.itemBytes)} for one log.
            </p>
            <input
              type="file"
              multiple
              aria-label="Files to import"
              disabled={isRunning}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
              onChange={({ target }) => {
                const files = [...(target.files ?? [])];
                // Emptied, so that choosing the same file again counts as a change.
                target.value = "";
                start(files);
              }}
            />
          </div>
          <Form
            className="flex flex-col gap-2"
            onSubmit={() => start([new File([text], "pasted text")], () => setText(""))}
          >
            <Field label="Or paste a crash">
              <Textarea
                rows={7}
                required
                wrap="off"
                spellCheck={false}
                className="font-mono text-xs"
                placeholder="From dmesg, the journal, a serial console or a mail"
                value={text}
                onChange={(event) => setText(event.target.value)}
              />
            </Field>
            <Field
              label="When it crashed"
              hint="Optional. Without a date, only a newer kernel shows that a fixed bug came back."
            >
              <Input type="date" className="w-fit" value={date} onChange={(event) => setDate(event.target.value)} />
            </Field>
            <div className="flex flex-wrap items-center justify-between gap-2">
              <Button type="submit" variant="primary" disabled={isRunning}>
                Import text
              </Button>
              <Checkbox
                label="Keep logs in which no crash is found"
                checked={keepUnrecognised}
                onChange={(event) => setKeepUnrecognised(event.target.checked)}
              />
            </div>
          </Form>
        </div>
      </Panel>
      {state.step !== "idle" && (
        <Panel title="This import">
          {state.step === "running" && <Progress {...state} />}
          <div aria-live="polite">
            {state.step === "done" && <ImportResult summary={state.summary} />}
            {state.step === "failed" && <Notice tone="bad">{state.message}</Notice>}
          </div>
        </Panel>
      )}
    </>
  );
}
