"use client";

import { type ReactNode, useState } from "react";
import { formValues } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/page";
import { messageOf } from "@/lib/errors";
import { enter } from "../enter";

type Props = { link: string; user: { email: string; name: string } | null };

export function WelcomeForm({ link, user }: Props): ReactNode {
  const [error, setError] = useState<string>();
  const [isPending, setPending] = useState(false);
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const values = await formValues(form);
    const { email } = await callApi<{ email: string }>("POST", "/welcome", { ...values, link });
    await enter(email, String(values.password), "/");
  };
  return (
    <form
      method="post"
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        setPending(true);
        submit(event.currentTarget).catch((cause) => {
          setError(messageOf(cause));
          setPending(false);
        });
      }}
    >
      <Field label="Name">
        <Input name="name" autoComplete="name" defaultValue={user?.name} required autoFocus />
      </Field>
      <Field label="Mail address">
        <Input
          name="email"
          type="email"
          autoComplete="username"
          defaultValue={user?.email}
          readOnly={user !== null}
          required
        />
      </Field>
      <Field label="Password" hint="At least 10 characters.">
        <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
      </Field>
      {error && <Notice tone="bad">{error}</Notice>}
      <Button type="submit" variant="primary" disabled={isPending}>
        {user ? "Set password" : "Create account"}
      </Button>
    </form>
  );
}
