"use client";

import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Button, type ButtonLook } from "@/components/ui/button";
import { useCloseDialog } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/page";
import type { Method } from "@/lib/api/operation";
import { decodeText } from "@/lib/text/decode";
import { revealHidden } from "@/lib/text/hidden-characters";
import { callApi } from "./call-api";
import { useAction, useAnnounce } from "./use-action";

type Call<Result> = {
  method?: Method;
  path: string;
  /** Sent along; a form's own fields go on top. */
  body?: Record<string, unknown>;
  /** The toast on success. A result with a `decisionId` adds Undo to it. */
  done?: string;
  onDone?: (result: Result) => unknown;
};

/**
 * Empty fields are left out. A checkbox is true or false, unless it has a value: then it adds that to a list.
 * A file is sent as its text.
 */
export async function formValues(form: HTMLFormElement): Promise<Record<string, unknown>> {
  const values: Record<string, unknown> = {};
  for (const control of form.querySelectorAll<HTMLInputElement>("[name]:enabled")) {
    const { name, type, value, checked, files } = control;
    if (type === "checkbox" && control.hasAttribute("value")) {
      values[name] = [...((values[name] as string[] | undefined) ?? []), ...(checked ? [value] : [])];
    } else if (type === "checkbox") values[name] = checked;
    else if (files?.[0]) values[name] = decodeText(new Uint8Array(await files[0].arrayBuffer()));
    else if (value !== "" && (type !== "radio" || checked)) values[name] = type === "number" ? Number(value) : value;
  }
  return values;
}

function useSend<Result>({
  method = "POST",
  path,
  body,
  done,
  onDone,
}: Call<Result>): (values?: object) => Promise<void> {
  const announce = useAnnounce();
  return async (values) => {
    const result = await callApi<Result>(method, path, method === "DELETE" ? undefined : { ...body, ...values });
    if (done) announce(done, result);
    await onDone?.(result);
  };
}

type FormLook = {
  submit: string;
  /** Fields and button on one line. */
  inline?: boolean;
  children?: ReactNode;
};

type ActionFormProps = FormLook & { onSubmit: (form: HTMLFormElement) => Promise<void> };

/** Runs `onSubmit`, then shows the page's fresh data. What was typed stays in place when it fails. */
export function ActionForm({ submit, inline, onSubmit, children }: ActionFormProps): ReactNode {
  const { run, isPending, error } = useAction("inline");
  return (
    <Form
      className={clsx("flex gap-3", inline ? "flex-wrap items-end" : "flex-col")}
      onSubmit={(form) => run(() => onSubmit(form))}
    >
      {children}
      <Button type="submit" variant="primary" disabled={isPending} className={inline ? undefined : "self-start"}>
        {submit}
      </Button>
      {error && (
        <div className={inline ? "basis-full" : undefined}>
          <Notice tone="bad">{error}</Notice>
        </div>
      )}
    </Form>
  );
}

type ApiFormProps<Result> = Call<Result> &
  FormLook & {
    /** Empties the form on success, and leaves its dialog open. */
    reset?: boolean;
  };

/** Sends its named fields to an API route. */
export function ApiForm<Result>({ submit, inline, reset, children, ...call }: ApiFormProps<Result>): ReactNode {
  const send = useSend(call);
  const closeDialog = useCloseDialog();
  const onSubmit = async (form: HTMLFormElement): Promise<void> => {
    await send(await formValues(form));
    if (reset) form.reset();
    else closeDialog();
  };
  return <ActionForm {...{ submit, inline, onSubmit }}>{children}</ActionForm>;
}

type ButtonProps<Result> = Call<Result> & ButtonLook & { confirm?: string; "aria-label"?: string; children: ReactNode };

/** One click, one API call. */
export function ApiButton<Result>({
  confirm,
  variant,
  small,
  children,
  "aria-label": label,
  ...call
}: ButtonProps<Result>): ReactNode {
  const { run, isPending } = useAction();
  const send = useSend(call);
  const onClick = (): void => {
    if (!confirm || window.confirm(revealHidden(confirm))) run(() => send());
  };
  return (
    <Button variant={variant} small={small} disabled={isPending} aria-label={label} onClick={onClick}>
      {children}
    </Button>
  );
}
