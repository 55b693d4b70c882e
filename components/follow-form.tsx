"use client";

import type { ReactNode } from "react";
import { controlsFor } from "@/components/api/controls";
import type { ReplyOf } from "@/lib/api/routes";
import { SUBSYSTEM_NAMES } from "@/lib/subsystem/subsystem-map";
import { ApiForm } from "./api/api-form";
import { callApi } from "./api/call-api";
import { SubsystemOptions } from "./subsystem-options";
import { Field } from "./ui/field";
import { showToast } from "./ui/toast";

const { Input } = controlsFor<"PATCH /account">();

/** Any name is allowed, since sources bring their own. A misspelt one would leave the inbox silently short. */
async function announceSaved({ subsystems }: ReplyOf<"PATCH /account">): Promise<void> {
  const unknown: string[] = [];
  for (const subsystem of subsystems.filter((name) => !SUBSYSTEM_NAMES.includes(name))) {
    const { total } = await callApi("GET /clusters", { subsystem, status: "all", perPage: 1 });
    if (total === 0) unknown.push(subsystem);
  }
  showToast(
    unknown.length > 0
      ? { message: `Saved, but no crash here is in ${unknown.join(" or ")}. Check the spelling.`, isError: true }
      : { message: "Your subsystems are saved." },
  );
}

export function FollowForm({ subsystems }: { subsystems: string[] }): ReactNode {
  return (
    <ApiForm inline route="PATCH /account" input={{ subsystems: [] }} submit="Follow" onDone={announceSaved}>
      <Field label="Subsystems" className="grow">
        <Input
          key={subsystems.join()}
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
