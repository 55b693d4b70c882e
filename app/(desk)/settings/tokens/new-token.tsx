"use client";

import { type ReactNode, useState } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Field } from "@/components/ui/field";
import type { Role } from "@/lib/services/actor";
import { RoleOptions } from "../role-options";
import { ShownOnce } from "../shown-once";

const { Input, Select } = controlsFor<"POST /tokens">();

export function NewToken({ roles }: { roles: Role[] }): ReactNode {
  const [token, setToken] = useState<string>();
  return (
    <div className="flex flex-col gap-3">
      <ApiForm inline reset route="POST /tokens" submit="Create token" onDone={(result) => setToken(result.token)}>
        <Field label="What it is for">
          <Input name="name" required maxLength={100} placeholder="nightly fuzzer" />
        </Field>
        <Field label="Role">
          <Select name="role">
            <RoleOptions roles={roles} />
          </Select>
        </Field>
      </ApiForm>
      {token && <ShownOnce secret={token}>Copy the token now: it is not shown again.</ShownOnce>}
    </div>
  );
}
