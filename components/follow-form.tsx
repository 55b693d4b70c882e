import type { ReactNode } from "react";
import { ApiForm } from "./api/api-form";
import { SubsystemOptions } from "./subsystem-options";
import { Field, Input } from "./ui/field";

export function FollowForm({ subsystems }: { subsystems: string[] }): ReactNode {
  return (
    <ApiForm
      inline
      method="PATCH"
      path="/account"
      body={{ subsystems: [] }}
      submit="Follow"
      done="Your subsystems are saved."
    >
      <Field label="Subsystems" className="grow">
        <Input
          name="subsystems"
          list="followable"
          defaultValue={subsystems.join(", ")}
          placeholder="net, bluetooth, ext4"
        />
      </Field>
      <SubsystemOptions id="followable" />
    </ApiForm>
  );
}
