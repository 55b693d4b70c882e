"use client";

import { type ReactNode, useState } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Options } from "@/components/labelled-options";
import { Field } from "@/components/ui/field";
import type { SourceKind } from "@/lib/sources/source-config";
import { ScheduleSelect } from "./source-schedule";

const { Checkbox, Input, Select } = controlsFor<"POST /sources">();

export type DefaultAddresses = Record<"syzbot" | "patchwork", string>;

type KindForm = { label: string; minutes: number; fields: (addresses: DefaultAddresses) => ReactNode };

function AddressField({ address }: { address: string }): ReactNode {
  return (
    <Field label="Address" hint="The server contacts this host and no other.">
      <Input name="address" type="url" required defaultValue={address} />
    </Field>
  );
}

const FORMS: Record<SourceKind, KindForm> = {
  syzbot: {
    label: "syzbot's dashboard",
    minutes: 360,
    fields: ({ syzbot }) => (
      <>
        <Field label="Subsystem" hint="Empty reads all of them. Each new bug takes two seconds.">
          <Input name="subsystem" placeholder="net" />
        </Field>
        <Field label="Namespace">
          <Input name="namespace" required defaultValue="upstream" />
        </Field>
        <fieldset className="flex gap-4">
          <legend className="mb-1 font-medium text-xs">Bugs</legend>
          <Checkbox name="lists" value="open" label="Open" defaultChecked />
          <Checkbox name="lists" value="fixed" label="Fixed" defaultChecked />
          <Checkbox name="lists" value="invalid" label="Invalid" />
        </fieldset>
        <AddressField address={syzbot} />
      </>
    ),
  },
  "public-inbox": {
    label: "A public-inbox mirror of a list",
    minutes: 15,
    fields: () => (
      <>
        <Field label="Path on the server" hint="It is only read: keep it up to date with grokmirror or git fetch.">
          <Input name="path" required placeholder="/srv/lore/netdev" />
        </Field>
        <Field label="Since" hint="Empty reads the whole archive.">
          <Input name="since" type="date" />
        </Field>
      </>
    ),
  },
  lore: {
    label: "One thread on lore",
    minutes: 0,
    fields: () => (
      <Field
        label="URL or Message-ID"
        hint="A Message-ID is looked up on lore.kernel.org. A schedule fetches new replies."
      >
        <Input name="thread" required />
      </Field>
    ),
  },
  patchwork: {
    label: "A Patchwork project",
    minutes: 60,
    fields: ({ patchwork }) => (
      <>
        <Field label="Project" hint="Its name in the URL.">
          <Input name="project" required placeholder="netdevbpf" />
        </Field>
        <Field label="Since" hint="Empty starts 30 days ago. Each patch takes three seconds.">
          <Input name="since" type="date" />
        </Field>
        <AddressField address={patchwork} />
      </>
    ),
  },
  workdir: {
    label: "A syz-manager workdir",
    minutes: 15,
    fields: () => (
      <Field label="Path on the server" hint="The workdir, or its crashes folder.">
        <Input name="path" required placeholder="/srv/syzkaller/workdir" />
      </Field>
    ),
  },
};

export function SourceForm({ addresses }: { addresses: DefaultAddresses }): ReactNode {
  const [kind, setKind] = useState<SourceKind>("syzbot");
  return (
    <>
      <Field label="Kind">
        <Select value={kind} onChange={(event) => setKind(event.target.value as SourceKind)}>
          <Options of={FORMS} />
        </Select>
      </Field>
      <ApiForm key={kind} route="POST /sources" input={{ kind }} submit="Add and read now" done="The source is added.">
        {FORMS[kind].fields(addresses)}
        <Field label="Who sees what it brings">
          <Select name="visibility">
            <option value="team">The whole team</option>
            <option value="private">Private: admins, until they add others</option>
          </Select>
        </Field>
        <Field label="Schedule">
          <ScheduleSelect name="intervalMinutes" minutes={FORMS[kind].minutes} />
        </Field>
      </ApiForm>
    </>
  );
}
