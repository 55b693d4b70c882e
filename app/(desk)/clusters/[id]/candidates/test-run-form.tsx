"use client";

import type { ReactNode } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Options } from "@/components/labelled-options";
import { Field } from "@/components/ui/field";
import type { ClusterBug } from "@/lib/services/candidates/export-candidate";

const { Input, Select } = controlsFor<"POST /clusters/{id}/candidates/{postingId}/test-runs">();

const STAGES = [
  ["applies", "Applies"],
  ["builds", "Builds"],
] as const;
const COUNTS = [
  ["crashes", "Crashes with the patch"],
  ["runs", "Runs with the patch"],
  ["controlCrashes", "Crashes without it"],
  ["controlRuns", "Runs without it"],
] as const;

export function TestRunForm({ ids, bugs }: { ids: { id: number; postingId: number }; bugs: ClusterBug[] }): ReactNode {
  return (
    <ApiForm
      route="POST /clusters/{id}/candidates/{postingId}/test-runs"
      input={ids}
      submit="Record test run"
      done="Test run recorded."
    >
      <Field label="Bug whose reproducer ran">
        <Select name="bugId">
          <Options of={bugs.map(({ id, title }) => [id, title])} />
        </Select>
      </Field>
      <div className="grid grid-cols-2 gap-3">
        {STAGES.map(([name, label]) => (
          <Field key={name} label={label}>
            <Select name={name}>
              <option value="">Not said</option>
              <option value="true">Yes</option>
              <option value="false">No</option>
            </Select>
          </Field>
        ))}
        {COUNTS.map(([name, label]) => (
          <Field key={name} label={label}>
            <Input name={name} type="number" min={0} />
          </Field>
        ))}
      </div>
      <Field label="Kernel commit">
        <Input name="kernelCommit" className="font-mono" />
      </Field>
      <Field label="Title of the crash, if it was another one">
        <Input name="otherCrash" />
      </Field>
    </ApiForm>
  );
}
