"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";

type Props = {
  /** The route that takes the answer. */
  path: string;
  /** What the suggestion names, for the buttons' labels and the toast. */
  subject: string;
  accept: string;
  reject: string;
  /** Only a page's first suggestion has keys. */
  hasKeys: boolean;
};

export function AnswerButtons({ path, subject, accept, reject, hasKeys }: Props): ReactNode {
  const { run, isPending } = useAction();
  const answerWith = (answer: string, label: string) => (): void => {
    if (isPending) return;
    run(async () => {
      const { changed } = await callApi<{ changed: boolean }>("PUT", path, { answer });
      const undo = (): void => run(() => callApi("PUT", path, { answer: "open" }));
      showToast({ message: `${label}: ${subject}`, undo: changed ? undo : undefined });
    });
  };
  const answers = [
    { keys: "s", label: accept, run: answerWith("accepted", accept) },
    { keys: "d", label: reject, run: answerWith("rejected", reject) },
  ];
  useShortcuts(
    hasKeys ? answers.map((each) => ({ ...each, label: `First suggestion: ${each.label.toLowerCase()}` })) : [],
  );
  return answers.map(({ keys, label, run: onClick }) => (
    <Button key={keys} small disabled={isPending} aria-label={`${label}: ${subject}`} onClick={onClick}>
      {label} {hasKeys && <KeyHint keys={keys} />}
    </Button>
  ));
}
