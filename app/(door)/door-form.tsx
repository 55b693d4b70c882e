"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/page";
import { messageOf } from "@/lib/errors";

type Props = {
  submit: string;
  /** Ends by loading another page, so the button stays disabled unless it fails. */
  onSubmit: (form: HTMLFormElement) => Promise<void>;
  initialError?: string;
  children: ReactNode;
};

export function DoorForm({ submit, onSubmit, initialError, children }: Props): ReactNode {
  const [error, setError] = useState(initialError);
  const [isPending, setPending] = useState(false);
  const send = async (form: HTMLFormElement): Promise<void> => {
    setPending(true);
    try {
      await onSubmit(form);
    } catch (cause) {
      setError(messageOf(cause));
      setPending(false);
    }
  };
  return (
    <Form className="flex flex-col gap-3" onSubmit={send}>
      {children}
      {error && <Notice tone="bad">{error}</Notice>}
      <Button type="submit" variant="primary" disabled={isPending}>
        {submit}
      </Button>
    </Form>
  );
}
