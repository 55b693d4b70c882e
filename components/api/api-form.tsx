"use client";

import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Button, type ButtonLook } from "@/components/ui/button";
import { useCloseDialog } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/page";
import type { InputOf, PartOfInput, ReplyOf, Route } from "@/lib/api/routes";
import { decodeText } from "@/lib/text/decode";
import { revealHidden } from "@/lib/text/hidden-characters";
import { callApi } from "./call-api";
import { useAction, useAnnounce } from "./use-action";

/** `input` may be left out where it would be empty. */
type Call<R extends Route, Input> = (Record<never, never> extends Input ? { input?: Input } : { input: Input }) & {
  route: R;
  /** The toast on success. A reply with a `decisionId` adds Undo to it. */
  done?: string;
  onDone?: (reply: ReplyOf<R>) => unknown;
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

/** The form's own fields go on top of `input`. `controlsFor` checks their names, and the server their values. */
export async function sendForm<R extends Route>(
  form: HTMLFormElement,
  route: R,
  input: PartOfInput<R>,
): Promise<ReplyOf<R>> {
  return callApi(route, { ...input, ...(await formValues(form)) } as InputOf<R>);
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

type ApiFormProps<R extends Route> = Call<R, PartOfInput<R>> &
  FormLook & {
    /** Empties the form on success, and leaves its dialog open. */
    reset?: boolean;
  };

/** Sends its named fields to an API route. */
export function ApiForm<R extends Route>(props: ApiFormProps<R>): ReactNode {
  const { route, input, done, onDone, submit, inline, reset, children } = props;
  const announce = useAnnounce();
  const closeDialog = useCloseDialog();
  const onSubmit = async (form: HTMLFormElement): Promise<void> => {
    const reply = await sendForm(form, route, input as PartOfInput<R>);
    if (done) announce(done, reply);
    await onDone?.(reply);
    if (reset) form.reset();
    else closeDialog();
  };
  return <ActionForm {...{ submit, inline, onSubmit }}>{children}</ActionForm>;
}

type ButtonProps<R extends Route> = Call<R, InputOf<R>> &
  ButtonLook & { confirm?: string; "aria-label"?: string; children: ReactNode };

/** One click, one API call. */
export function ApiButton<R extends Route>(props: ButtonProps<R>): ReactNode {
  const { route, input, done, onDone, confirm, variant, small, children, "aria-label": label } = props;
  const { run, isPending } = useAction();
  const announce = useAnnounce();
  const send = async (): Promise<void> => {
    const reply = await callApi(route, input as InputOf<R>);
    if (done) announce(done, reply);
    await onDone?.(reply);
  };
  const onClick = (): void => {
    if (!confirm || window.confirm(revealHidden(confirm))) run(send);
  };
  return (
    <Button variant={variant} small={small} disabled={isPending} aria-label={label} onClick={onClick}>
      {children}
    </Button>
  );
}
