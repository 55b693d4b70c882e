import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { Notice, Page } from "@/components/ui/page";
import { outsideProviders } from "@/lib/auth/outside-providers";
import { withoutSignIn } from "@/lib/auth/session";
import { needsFirstAdmin } from "@/lib/services/access/links";
import { SignInForm } from "./sign-in-form";

export const metadata: Metadata = { title: "Sign in" };

const querySchema = z.object({
  next: z
    .string()
    .regex(/^\/(?![/\\])/)
    .default("/"),
  error: z.string().optional(),
});

export default async function SignInPage(props: RouteProps): Promise<ReactNode> {
  const db = await withoutSignIn();
  const { next, error } = await readQuery(querySchema, props);
  if (await needsFirstAdmin(db)) {
    return (
      <Page title="No account yet">
        <Notice tone="accent">
          Open the one-time link that Oopsdesk printed when it started. To get a new one, start it again.
        </Notice>
      </Page>
    );
  }
  const refused =
    error === "AccessDenied" ? "That account's verified address has not been invited here." : "Signing in failed.";
  return (
    <Page title="Sign in">
      <SignInForm
        next={next}
        providers={outsideProviders().map(({ id, name }) => ({ id, name }))}
        initialError={error && refused}
      />
      <p className="text-muted text-xs">Forgot your password? An admin can give you a reset link.</p>
    </Page>
  );
}
