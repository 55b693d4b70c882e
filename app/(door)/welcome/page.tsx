import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { withoutSignIn } from "@/lib/auth/session";
import { readLink } from "@/lib/services/access/links";
import { WelcomeForm } from "./welcome-form";

export const metadata: Metadata = { title: "Welcome" };

const HEADINGS = {
  setup: { title: "Create the first account", description: "It will be an admin, and can invite others." },
  invitation: { title: "Welcome", description: "Choose a password to accept your invitation." },
  reset: { title: "Set a new password", description: "This signs you out everywhere else." },
};

export default async function WelcomePage(props: RouteProps): Promise<ReactNode> {
  const db = await withoutSignIn();
  const { link } = await readQuery(z.object({ link: z.string().default("") }), props);
  const details = await readLink(db, link);
  if (!details) {
    return (
      <Page
        title="This link has been used or has expired"
        description="Each link works once, for 7 days. An admin can make a new one."
      >
        <ButtonLink href="/sign-in">Sign in</ButtonLink>
      </Page>
    );
  }
  return (
    <Page {...HEADINGS[details.kind]}>
      <WelcomeForm link={link} user={details.user} />
    </Page>
  );
}
