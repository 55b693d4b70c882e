import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Field } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Facts, Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { requireAccess } from "@/lib/auth/session";
import { KIND_NOISE_TABLE, NOISE_TABLE } from "@/lib/crash/noise-table";
import { maintainersStatus } from "@/lib/services/parsing/maintainers";
import { parserStatus } from "@/lib/services/parsing/reparse-run";
import { NOISE_FRAMES } from "@/lib/services/reports/noise-frames";
import { readSetting } from "@/lib/services/settings";
import { SUBSYSTEM_NAMES, SUBSYSTEMS } from "@/lib/subsystem/subsystem-map";
import { countOf } from "@/lib/text/count";
import { ReparsePanel } from "./reparse-panel";

const { Textarea } = controlsFor<"PUT /noise-frames">();

export const metadata: Metadata = { title: "Parsing" };

function BuiltInTable({ summary, rows }: { summary: string; rows: [string, string][] }): ReactNode {
  return (
    <details className="mt-3">
      <summary className="cursor-pointer text-muted">{summary}</summary>
      <div className="mt-2 text-xs">
        <Facts facts={rows.map(([name, patterns]) => [name, <code key={name}>{patterns}</code>])} />
      </div>
    </details>
  );
}

function NoisePanel({ frames }: { frames: string[] }): ReactNode {
  const byKind = Object.entries(KIND_NOISE_TABLE).map(([reason, names]): [string, string] => [
    `${reason} (some kinds)`,
    names,
  ]);
  return (
    <Panel title="Noise frames" description="Functions that are never blamed. The title then names the next caller.">
      <ApiForm
        route="PUT /noise-frames"
        input={{ frames: [] }}
        submit="Save"
        done="Saved. Preview below to see what it changes."
      >
        <Field
          label="Added noise frames"
          hint="One a line; * stands for any text. New reports use them at once. Titles that they change no longer match syzbot's."
        >
          <Textarea
            name="frames"
            rows={5}
            defaultValue={frames.join("\n")}
            placeholder="acme_assert_*"
            spellCheck={false}
            className="font-mono text-xs"
          />
        </Field>
      </ApiForm>
      <BuiltInTable summary="Built-in noise frames" rows={[...Object.entries(NOISE_TABLE), ...byKind]} />
    </Panel>
  );
}

function SubsystemsPanel({ sections, importedAt }: { sections: number; importedAt: Date | null }): ReactNode {
  const remove = (
    <ApiButton
      small
      variant="danger"
      route="DELETE /maintainers"
      confirm="Remove the imported MAINTAINERS file?"
      done="MAINTAINERS removed."
    >
      Remove MAINTAINERS
    </ApiButton>
  );
  return (
    <Panel
      title="Subsystems"
      description="A built-in map routes crashes and series. MAINTAINERS adds the lists and people."
      actions={sections > 0 && remove}
    >
      <p>
        {importedAt ? (
          <>
            MAINTAINERS has {countOf(sections, "section")}, last changed <Time at={importedAt} />.
          </>
        ) : (
          "No MAINTAINERS file is imported."
        )}{" "}
        <Link className="link underline" href="/import">
          {importedAt ? "Import a newer one" : "Import the one from your kernel tree"}
        </Link>
      </p>
      <BuiltInTable
        summary="Built-in map"
        rows={SUBSYSTEM_NAMES.map((name) => [name, SUBSYSTEMS[name]?.paths ?? ""])}
      />
    </Panel>
  );
}

export default async function ParsingPage(): Promise<ReactNode> {
  const { db } = await requireAccess("admin");
  const frames = await readSetting(db, NOISE_FRAMES);
  return (
    <>
      <NoisePanel frames={frames} />
      <ReparsePanel status={await parserStatus(db)} noiseFrames={frames} />
      <SubsystemsPanel {...(await maintainersStatus(db))} />
    </>
  );
}
