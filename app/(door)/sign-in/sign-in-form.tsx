"use client";

import { signIn } from "next-auth/react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { DoorForm } from "../door-form";
import { enter } from "../enter";

type Props = { next: string; providers: { id: string; name: string }[]; initialError?: string };

export function SignInForm({ next, providers, initialError }: Props): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <DoorForm
        submit="Sign in"
        initialError={initialError}
        onSubmit={({ email, password }) => enter(email.value, password.value, next)}
      >
        <Field label="Mail address">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
      </DoorForm>
      {providers.map(({ id, name }) => (
        <Button key={id} onClick={() => signIn(id, { callbackUrl: next })}>
          Continue with {name}
        </Button>
      ))}
    </div>
  );
}
