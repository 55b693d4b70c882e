"use client";

import type { ReactNode } from "react";
import { sendForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Field } from "@/components/ui/field";
import { DoorForm } from "../door-form";
import { enter } from "../enter";

const { Input } = controlsFor<"POST /welcome">();

type Props = { link: string; user: { email: string; name: string } | null };

export function WelcomeForm({ link, user }: Props): ReactNode {
  const welcome = async (form: HTMLFormElement): Promise<void> => {
    const { email } = await sendForm(form, "POST /welcome", { link });
    await enter(email, form.password.value, "/");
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
