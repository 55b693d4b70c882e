"use client";

import { type ReactNode, useState } from "react";
import { controlsFor } from "@/components/api/controls";
import { Options } from "@/components/labelled-options";
import { SubsystemOptions } from "@/components/subsystem-options";
import { Field } from "@/components/ui/field";
import { type ClusterStatus, STATUS_LABELS } from "@/lib/identity/cluster-status";

const { Input, Select } = controlsFor<"POST /clusters/changes">();

export function ReasonField({ required = false }: { required?: boolean }): ReactNode {
  return (
    <Field label={required ? "Reason" : "Reason (optional)"}>
      <Input name="reason" maxLength={2000} required={required} />
    </Field>
  );
}

export function StatusFields({ initial }: { initial: ClusterStatus }): ReactNode {
  const [status, setStatus] = useState(initial);
  return (
    <>
      <Field label="Status">
        <Select name="status" value={status} onChange={(event) => setStatus(event.target.value as ClusterStatus)}>
          <Options of={STATUS_LABELS} />
        </Select>
      </Field>
      {(status === "fixed" || status === "fix_pending") && (
        <div className="grid gap-3 sm:grid-cols-[10rem_1fr]">
          <Field label="Fix commit (optional)">
            <Input name="fixHash" className="font-mono" />
          </Field>
          <Field label="Its title (optional)">
            <Input name="fixTitle" />
          </Field>
        </div>
      )}
      <ReasonField required={status === "closed"} />
    </>
  );
}

export function SubsystemFields({ initial = [] }: { initial?: string[] }): ReactNode {
  return (
    <>
      <Field label="Subsystems" hint="Short names, such as “net, usb”. Your choice outlasts imports and re-parsing.">
        <Input name="subsystems" list="known-subsystems" defaultValue={initial.join(", ")} required />
      </Field>
      <SubsystemOptions id="known-subsystems" />
      <ReasonField />
    </>
  );
}
