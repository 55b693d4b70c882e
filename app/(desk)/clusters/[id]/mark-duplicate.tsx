"use client";

import { type ReactNode, useState } from "react";
import { formValues } from "@/components/api/api-form";
import { callApi } from "@/components/api/call-api";
import { useAction, useAnnounce } from "@/components/api/use-action";
import { useReply } from "@/components/api/use-lookup";
import { StatusBadge } from "@/components/cluster-badges";
import { ReasonField } from "@/components/clusters/change-fields";
import { Button, ButtonLink } from "@/components/ui/button";
import { useCloseDialog } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/page";

export function MarkDuplicate({ clusterId, leadBugId }: { clusterId: number; leadBugId: number }): ReactNode {
  const { run, isPending, error } = useAction("inline");
  const announce = useAnnounce();
  const close = useCloseDialog();
  const [query, setQuery] = useState("");
  const [pickedId, setPickedId] = useState<number>();
  const found = useReply("GET /search", query.trim() ? { q: query.trim() } : null);
  const others = found.result?.clusters.map(({ cluster }) => cluster).filter(({ id }) => id !== clusterId) ?? [];
  const other = others.length === 1 ? others[0] : others.find(({ id }) => id === pickedId);
  const otherName = other ? `#${other.id}` : "The other";

  const decide = async (form: HTMLFormElement, otherId: number): Promise<void> => {
    const { relation, reason } = await formValues(form);
    const [id, duplicateId] = relation === "this" ? [otherId, leadBugId] : [leadBugId, otherId];
    const verb = relation === "different" ? "different" : "same";
    const result = await callApi(`POST /clusters/{id}/${verb}`, {
      id,
      otherId: duplicateId,
      reason: reason?.toString(),
    });
    announce(verb === "same" ? "Merged into one cluster." : "Recorded as different bugs.", result);
    close();
  };

  return (
    <Form className="flex flex-col gap-3" onSubmit={(form) => other && run(() => decide(form, other.leadBugId))}>
      <Field label="Find the other cluster">
        <Input
          type="search"
          placeholder="Title, function, #number or syzbot id"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </Field>
      {found.error && <Notice>{found.error}</Notice>}
      {found.result && others.length === 0 && <Notice>No other cluster matches.</Notice>}
      {others.length > 0 && (
        <fieldset aria-label="Matching clusters" className="min-w-0 divide-y rounded-md border">
          {others.map(({ id, title, status }) => (
            <label key={id} className="flex items-center gap-2 px-3 py-1.5 has-checked:bg-accent-soft">
              <input type="radio" name="other" value={id} checked={other?.id === id} onChange={() => setPickedId(id)} />
              <span className="wrap-anywhere grow">
                <span className="text-muted tabular-nums">#{id}</span> {title}
              </span>
              <StatusBadge status={status} />
            </label>
          ))}
        </fieldset>
      )}
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Decision">
          <Select name="relation">
            <option value="other">
              {otherName} is a duplicate of #{clusterId}
            </option>
            <option value="this">
              #{clusterId} is a duplicate of {otherName.toLowerCase()}
            </option>
            <option value="different">They are different bugs</option>
          </Select>
        </Field>
        <ReasonField />
      </div>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="flex gap-2">
        <Button type="submit" variant="primary" disabled={!other || isPending}>
          Record decision
        </Button>
        {other && <ButtonLink href={`/compare?a=${clusterId}&b=${other.id}`}>Compare stacks first</ButtonLink>}
      </div>
    </Form>
  );
}
