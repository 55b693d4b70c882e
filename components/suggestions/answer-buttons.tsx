"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import type { Target } from "@/lib/api/routes";

const LABELS = {
  "PUT /clusters/{id}/likely-fixes/{postingId}": { accept: "It is a fix", reject: "Not a fix" },
  "PUT /series/{id}/rivals/{otherId}": { accept: "Same bug", reject: "Different" },
};

type Props = Target<keyof typeof LABELS> & {
  /** What the suggestion names, for the buttons' labels and the toast. */
  subject: string;
  /** Only a page's first suggestion has keys. */
  hasKeys: boolean;
};

export function AnswerButtons({ route, input, subject, hasKeys }: Props): ReactNode {
  const { accept, reject } = LABELS[route];
  const { run, isPending } = useAction();
  const answerWith = (answer: "accepted" | "rejected", label: string) => (): void => {
    if (isPending) return;
    run(async () => {
      const { changed } = await callApi(route, { ...input, answer });
      const undo = (): void => run(() => callApi(route, { ...input, answer: "open" }));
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
