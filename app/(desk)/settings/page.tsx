import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AddressForm } from "@/components/address-form";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { FollowForm } from "@/components/follow-form";
import { Field } from "@/components/ui/field";
import { Panel } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { readAccount } from "@/lib/services/access/account";
import { hasFeed } from "@/lib/services/inbox/digest";
import { FeedForm } from "./feed-form";

export const metadata: Metadata = { title: "Account" };

const profile = controlsFor<"PATCH /account">();
const password = controlsFor<"PUT /account/password">();

export default async function AccountPage(): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const account = await readAccount(db, actor);
  return (
    <>
      <Panel title="Subsystems you follow" description="Your inbox shows only these. With none, it shows everything.">
        <FollowForm subsystems={account.subsystems} />
      </Panel>
      <Panel
        title="Your mail addresses"
        description="Mail from these is yours: replies to it reach your inbox, and the minutes that you log replace its estimate."
      >
        <AddressForm email={account.email} addresses={account.addresses} />
      </Panel>
      <Panel
        title="Atom feed"
        description="Your inbox's news, without anything private. Anyone who has its address can read it."
      >
        <FeedForm hasFeed={await hasFeed(db, actor)} />
      </Panel>
      <Panel title="Profile" description={`${account.email}, ${actor.role}`}>
        <ApiForm inline route="PATCH /account" submit="Save name" done="Name saved.">
          <Field label="Name">
            <profile.Input name="name" defaultValue={account.name} required />
          </Field>
        </ApiForm>
      </Panel>
      <Panel title="Password" description="Changing it signs you out everywhere.">
        <ApiForm
          inline
          reset
          route="PUT /account/password"
          submit="Change password"
          done="Password changed. Sign in again."
        >
          <Field label="Current password">
            <password.Input name="currentPassword" type="password" autoComplete="current-password" required />
          </Field>
          <Field label="New password">
            <password.Input name="newPassword" type="password" autoComplete="new-password" minLength={10} required />
          </Field>
        </ApiForm>
      </Panel>
    </>
  );
}
