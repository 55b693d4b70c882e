"use client";

import { Lock, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { useReply } from "@/components/api/use-lookup";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/page";
import type { ReplyOf } from "@/lib/api/routes";

const { Checkbox, Select } = controlsFor<"PUT /series/{id}/visibility">();

type Choices = NonNullable<ReplyOf<"GET /series/{id}/visibility">["choices"]>["users"];

function Readers({
  legend,
  name,
  choices,
  added,
}: {
  legend: string;
  name: "userIds" | "tokenIds";
  choices: Choices;
  added: number[];
}): ReactNode {
  const others = choices.filter(({ role }) => role !== "admin");
  if (others.length === 0) return null;
  return (
    <fieldset className="flex max-h-48 flex-col gap-1 overflow-y-auto">
      <legend className="mb-1 font-medium text-xs">{legend}</legend>
      {others.map(({ id, name: label, role }) => (
        <Checkbox
          key={id}
          name={name}
          value={id}
          defaultChecked={added.includes(id)}
          label={
            <>
              <bdi>{label}</bdi> <span className="text-muted">{role}</span>
            </>
          }
        />
      ))}
    </fieldset>
  );
}

function VisibilityForm({ kind, id }: { kind: Props["kind"]; id: number }): ReactNode {
  const [isPrivate, setPrivate] = useState(true);
  const found = useReply(`GET /${kind}/{id}/visibility`, { id });
  if (!found.result) return <Notice tone={found.error ? "bad" : "neutral"}>{found.error ?? "Loading…"}</Notice>;
  const { choices, ownerName, userIds, tokenIds } = found.result;
  if (!choices)
    return (
      <p>
        Only an admin or <bdi>{ownerName}</bdi>, who made this private, can change who sees it.
      </p>
    );
  return (
    <ApiForm
      route={`PUT /${kind}/{id}/visibility`}
      input={{ id }}
      submit="Save"
      done={isPrivate ? "It is private." : "The team can see it."}
    >
      <Field label="Who can see it" hint={FOLLOWS[kind]}>
        <Select
          name="visibility"
          defaultValue="private"
          onChange={({ target }) => setPrivate(target.value === "private")}
        >
          <option value="private">Private: admins, {ownerName ?? "you"} and those added</option>
          <option value="team">The whole team</option>
        </Select>
      </Field>
      {isPrivate && <Readers legend="Add people" name="userIds" choices={choices.users} added={userIds} />}
      {isPrivate && <Readers legend="Add tokens" name="tokenIds" choices={choices.tokens} added={tokenIds} />}
    </ApiForm>
  );
}

const FOLLOWS = {
  clusters:
    "Its mail, the patches attached to it here and later crashes with its titles go with it. Mailed patches stay as they are.",
  series: "All its versions and replies go with it, and later replies too.",
};

type Props = { kind: keyof typeof FOLLOWS; of: { id: number; circleId: number | null } };

export function VisibilityButton({ kind, of: { id, circleId } }: Props): ReactNode {
  const label =
    circleId === null ? (
      <>
        <Users /> Team
      </>
    ) : (
      <>
        <Lock /> Private
      </>
    );
  return (
    <DialogButton label={label} title="Who can see this">
      <VisibilityForm kind={kind} id={id} />
    </DialogButton>
  );
}
