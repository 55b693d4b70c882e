import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AddressForm } from "@/components/address-form";
import { ApiForm } from "@/components/api/api-form";
import { FollowForm } from "@/components/follow-form";
import { Field, Input } from "@/components/ui/field";
import { Panel } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { readAccount } from "@/lib/services/access/account";
import { hasFeed } from "@/lib/services/inbox/digest";
import { FeedForm } from "./feed-form";

export const metadata: Metadata = { title: "Account" };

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
        <ApiForm inline method="PATCH" path="/account" submit="Save name" done="Name saved.">
          <Field label="Name">
            <Input name="name" defaultValue={account.name} required />
          </Field>
        </ApiForm>
      </Panel>
      <Panel title="Password" description="Changing it signs you out everywhere.">
        <ApiForm
          inline
          reset
          method="PUT"
          path="/account/password"
          submit="Change password"
          done="Password changed. Sign in again."
        >
          <Field label="Current password">
            <Input name="currentPassword" type="password" autoComplete="current-password" required />
          </Field>
          <Field label="New password">
            <Input name="newPassword" type="password" autoComplete="new-password" minLength={10} required />
          </Field>
        </ApiForm>
      </Panel>
    </>
  );
}
