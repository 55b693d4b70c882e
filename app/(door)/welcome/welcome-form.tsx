"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { Field, Input } from "@/components/ui/field";
import { DoorForm } from "../door-form";
import { enter } from "../enter";

type Props = { link: string; user: { email: string; name: string } | null };

export function WelcomeForm({ link, user }: Props): ReactNode {
  const welcome = async (values: Record<string, unknown>): Promise<void> => {
    const { email } = await callApi<{ email: string }>("POST", "/welcome", { ...values, link });
    await enter(email, String(values.password), "/");
  };
  return (
    <DoorForm submit={user ? "Set password" : "Create account"} onSubmit={welcome}>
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
    </DoorForm>
  );
}
