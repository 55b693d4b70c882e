"use client";

import { signIn } from "next-auth/react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/page";
import { messageOf } from "@/lib/errors";
import { enter } from "../enter";

type Props = { next: string; providers: { id: string; name: string }[]; initialError?: string };

export function SignInForm({ next, providers, initialError }: Props): ReactNode {
  const [error, setError] = useState(initialError);
  const [isPending, setPending] = useState(false);
  return (
    <form
      method="post"
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        const values = new FormData(event.currentTarget);
        setPending(true);
        enter(String(values.get("email")), String(values.get("password")), next).catch((cause) => {
          setError(messageOf(cause));
          setPending(false);
        });
      }}
    >
      <Field label="Mail address">
        <Input name="email" type="email" autoComplete="username" required autoFocus />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
      {error && <Notice tone="bad">{error}</Notice>}
      <Button type="submit" variant="primary" disabled={isPending}>
        Sign in
      </Button>
      {providers.map(({ id, name }) => (
        <Button key={id} onClick={() => signIn(id, { callbackUrl: next })}>
          Continue with {name}
        </Button>
      ))}
    </form>
  );
}
