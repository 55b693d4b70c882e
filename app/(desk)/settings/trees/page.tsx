import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Options } from "@/components/labelled-options";
import { Badge, type Tone } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { EmptyState, Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { requireAccess } from "@/lib/auth/session";
import { TREE_ROLES } from "@/lib/fates/whereabouts";
import { type ListedTree, listTrees, type TreeState } from "@/lib/services/fates/trees";
import { countOf } from "@/lib/text/count";

const { Input, Select } = controlsFor<"POST /trees">();

export const metadata: Metadata = { title: "Trees" };

const STATES: Record<TreeState, { label: string; tone: Tone }> = {
  waiting: { label: "Waiting for its first reading", tone: "accent" },
  unreadable: { label: "Cannot be read", tone: "bad" },
  shallow: { label: "Shallow: matched by its code", tone: "warn" },
  read: { label: "Read", tone: "good" },
};

function PlaceFields({ tree }: { tree?: ListedTree }): ReactNode {
  return (
    <>
      <Field
        label="Folder"
        hint="A clone on the server, bare or not. It is only read: fetch it yourself, from cron for example."
      >
        <Input
          name="path"
          required
          placeholder="/srv/git/linux.git"
          defaultValue={tree?.path}
          readOnly={tree?.fromEnvironment}
        />
      </Field>
      <Field label="Branch" hint="Such as stable/linux-6.12.y. One clone can serve several trees.">
        <Input name="branch" placeholder="HEAD" defaultValue={tree?.branch} />
      </Field>
    </>
  );
}

function TreeRow({ tree }: { tree: ListedTree }): ReactNode {
  const { id, name, role, path, branch, state, problem, head, headAt, checkedAt, rewrittenAt, sightingCount } = tree;
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 p-3">
      <div className="min-w-0 grow basis-64">
        <div className="flex flex-wrap items-center gap-2">
          <span className="wrap-anywhere font-medium">{name}</span>
          <Badge>{TREE_ROLES[role].label}</Badge>
          <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        </div>
        <div className="wrap-anywhere font-mono text-muted text-xs">
          {path} {branch} {tree.fromEnvironment && "(OOPSDESK_KERNEL_TREE)"}
        </div>
        {problem && (
          <p className="wrap-anywhere text-bad text-xs">
            {problem} {head && "What was read before is kept."}
          </p>
        )}
        {head && headAt && checkedAt && (
          <p className="text-muted text-xs">
            Read up to {head.slice(0, 12)}, committed <Time at={headAt} /> · {countOf(sightingCount, "sighting")} ·
            checked <Time at={checkedAt} />
            {rewrittenAt && (
              <>
                {" "}
                · found rebased <Time at={rewrittenAt} />
              </>
            )}
          </p>
        )}
      </div>
      <div className="flex gap-2">
        <ApiButton small route="PATCH /trees/{id}" input={{ id }} done="It will be read in a moment.">
          Read now
        </ApiButton>
        <DialogButton small label="Move…" title={`Where ${name} is`}>
          <ApiForm route="PATCH /trees/{id}" input={{ id }} submit="Save" done="Saved.">
            <PlaceFields tree={tree} />
          </ApiForm>
        </DialogButton>
        <ApiButton
          small
          variant="quiet"
          route="DELETE /trees/{id}"
          input={{ id }}
          confirm={`Forget what ${name} showed? The clone is not touched.`}
          done="Removed."
        >
          Remove
        </ApiButton>
      </div>
    </li>
  );
}

export default async function TreesPage(): Promise<ReactNode> {
  const trees = await listTrees((await requireAccess("admin")).db);
  const add = (
    <DialogButton label="Add a tree" variant="primary" small title="Add a tree">
      <ApiForm route="POST /trees" submit="Add" done="Added. It is read in the background.">
        <Field label="Name">
          <Input name="name" required maxLength={40} placeholder="6.12.y" />
        </Field>
        <Field label="What it is">
          <Select name="role" defaultValue="mainline">
            <Options of={TREE_ROLES} />
          </Select>
        </Field>
        <PlaceFields />
      </ApiForm>
    </DialogButton>
  );
  return (
    <Panel
      flush
      title="Trees"
      description="Their commits show which patches merged, and which stable branches need a fix."
      actions={add}
    >
      {trees.length > 0 ? (
        <ul className="divide-y">
          {trees.map((tree) => (
            <TreeRow key={tree.id} tree={tree} />
          ))}
        </ul>
      ) : (
        <EmptyState
          title="No tree yet"
          description="Fates rest on the mail alone. Add mainline first, then your own for-next and the stable branches."
        />
      )}
    </Panel>
  );
}
