"use client";

import { type ReactNode, useState } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Badge } from "@/components/ui/badge";
import { Field } from "@/components/ui/field";
import { Panel } from "@/components/ui/page";
import { Table, Td } from "@/components/ui/table";
import type { ReplyOf } from "@/lib/api/routes";
import type { UserRow } from "@/lib/services/access/users";
import { USER_ROLES, type UserRole } from "@/lib/services/actor";
import { RoleOptions } from "../role-options";
import { ShownOnce } from "../shown-once";

const { Input, Select } = controlsFor<"POST /users">();

type WithLink = ReplyOf<"POST /users/{id}/reset-link">;

function User({ user, onLink }: { user: UserRow; onLink: (result: WithLink) => void }): ReactNode {
  // Not saved on change, since an arrow key changes it.
  const [role, setRole] = useState(user.role as UserRole);
  return (
    <tr>
      <Td className="font-medium">
        {user.name} {!user.hasPassword && <Badge>No password yet</Badge>}
      </Td>
      <Td>{user.email}</Td>
      <Td>
        <div className="flex items-center gap-2">
          <Select
            aria-label={`Role of ${user.name}`}
            value={role}
            onChange={({ target }) => setRole(target.value as UserRole)}
          >
            <RoleOptions roles={USER_ROLES} />
          </Select>
          {role !== user.role && (
            <ApiButton
              small
              variant="primary"
              route="PATCH /users/{id}"
              input={{ id: user.id, role }}
              done="Role changed."
            >
              Make {role}
            </ApiButton>
          )}
        </div>
      </Td>
      <Td className="space-x-2 whitespace-nowrap">
        <ApiButton small route="POST /users/{id}/reset-link" input={{ id: user.id }} onDone={onLink}>
          Reset link
        </ApiButton>
        <ApiButton
          small
          variant="danger"
          route="DELETE /users/{id}"
          input={{ id: user.id }}
          confirm={`Remove ${user.name}? Their sessions and tokens end at once.`}
          done="User removed."
        >
          Remove
        </ApiButton>
      </Td>
    </tr>
  );
}

export function UserList({ users }: { users: UserRow[] }): ReactNode {
  const [link, setLink] = useState<string>();
  const onLink = (result: WithLink): void => setLink(`${window.location.origin}${result.link}`);
  return (
    <>
      <Panel title="Invite someone" description="You get a link to hand over. No mail is sent.">
        <ApiForm inline reset route="POST /users" submit="Create invitation" onDone={onLink}>
          <Field label="Mail address">
            <Input name="email" type="email" required className="w-64 max-w-full" />
          </Field>
          <Field label="Role">
            <Select name="role">
              <RoleOptions roles={USER_ROLES} />
            </Select>
          </Field>
        </ApiForm>
      </Panel>
      {link && <ShownOnce secret={link}>This link sets their password. It works once, for 7 days.</ShownOnce>}
      <Panel title="Users" flush>
        <Table label="Users" head={["Name", "Address", "Role", "Actions"]}>
          {users.map((user) => (
            <User key={`${user.id} ${user.role}`} user={user} onLink={onLink} />
          ))}
        </Table>
      </Panel>
    </>
  );
}
