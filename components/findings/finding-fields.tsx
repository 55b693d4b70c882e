import { type ReactNode, useId } from "react";
import { controlsFor } from "@/components/api/controls";
import { Options } from "@/components/labelled-options";
import { Field } from "@/components/ui/field";
import { FINDING_CLASSES, SEVERITIES } from "@/lib/cost/finding";
import type { ListedFinding } from "@/lib/services/findings/list-findings";

const { Checkbox, Input, Select, Textarea } = controlsFor<"PATCH /findings/{id}">();

type Props = { finding: Partial<ListedFinding> /** Files to offer. */; paths?: string[] };

/** The fields for adding or changing a finding. An imported one keeps its reviewer's words and severity. */
export function FindingFields({ finding, paths = [] }: Props): ReactNode {
  const pathList = useId();
  return (
    <>
      <Field label="Finding">
        <Textarea name="text" rows={4} required defaultValue={finding.text} disabled={finding.imported} />
      </Field>
      <div className="flex items-end gap-3">
        <Field label="Class" className="grow">
          <Select name="findingClass" defaultValue={finding.findingClass ?? finding.suggestedClass ?? "other"}>
            <Options of={FINDING_CLASSES} />
          </Select>
        </Field>
        <Field label="Severity" className="grow">
          <Select name="severity" defaultValue={finding.severity ?? "medium"} disabled={finding.imported}>
            <Options of={SEVERITIES} />
          </Select>
        </Field>
        <span className="pb-1.5">
          <Checkbox name="blocker" label="Blocker" defaultChecked={finding.blocker} />
        </span>
      </div>
      <div className="flex gap-3">
        <Field label="File" className="grow">
          <Input name="file" list={pathList} defaultValue={finding.file ?? ""} className="font-mono" />
        </Field>
        <Field label="Line" className="w-24">
          <Input name="line" type="number" min={1} defaultValue={finding.line ?? ""} />
        </Field>
      </div>
      <datalist id={pathList}>
        <Options of={paths} />
      </datalist>
    </>
  );
}
