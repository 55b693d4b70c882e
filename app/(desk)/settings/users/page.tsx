import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { Panel } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { PUBLIC_READING } from "@/lib/services/access/sign-in";
import { listUsers } from "@/lib/services/access/users";
import { readSetting } from "@/lib/services/settings";
import { UserList } from "./user-list";

export const metadata: Metadata = { title: "Users" };

export default async function UsersPage(): Promise<ReactNode> {
  const { db } = await requireAccess("admin");
  const isPublic = await readSetting(db, PUBLIC_READING);
  const toggle = (
    <ApiButton
      route="PUT /settings/public-reading"
      input={{ enabled: !isPublic }}
      confirm={isPublic ? undefined : "Crashes can be security bugs. Let anyone who can reach this server read them?"}
    >
      {isPublic ? "Require sign-in" : "Open to visitors"}
    </ApiButton>
  );
  return (
    <>
      <UserList users={await listUsers(db)} />
      <Panel
        title={`Public reading is ${isPublic ? "on" : "off"}`}
        description="When it is on, visitors can read clusters and their stacks. Addresses, reproducers, original logs, patches, costs and settings stay private."
        actions={toggle}
      />
    </>
  );
}
