import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { DownloadButton } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Notice, Panel, Preformatted } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import { requireAccess } from "@/lib/auth/session";
import { idField, subsystemField } from "@/lib/services/fields";
import { listFindings } from "@/lib/services/findings/list-findings";
import { findGuidance, guidanceVersions, mayEditGuidance } from "@/lib/services/guidance/guidance";

const { Input, Textarea } = controlsFor<"PUT /guidance/{subsystem}">();

export const metadata: Metadata = { title: "Review guidance" };

const DEBUNKED_SHOWN = 10;
const PLACEHOLDER = "## A concept\n\nWhat breaks when it is ignored, then the rules.\n\n## Quick Checks\n\n- …";

export default async function GuidancePage(props: RouteProps<{ subsystem: string }>): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const subsystem = subsystemField.safeParse((await props.params).subsystem.replaceAll("%2B", "+")).data ?? notFound();
  const { version } = await readQuery(z.object({ version: idField.optional() }), props);
  const [shown, versions, mayEdit, debunked] = await Promise.all([
    findGuidance(db, subsystem, version),
    guidanceVersions(db, subsystem),
    mayEditGuidance(db, actor, subsystem),
    listFindings(db, { subsystem, byAi: true, verdict: "false", page: 1, perPage: DEBUNKED_SHOWN }),
  ]);
  if (version && !shown) notFound();
  const latest = versions[0]?.version ?? 0;
  const download = shown && (
    <DownloadButton
      small
      href={apiAddress("GET /guidance/{subsystem}/prompt.md", { subsystem, version: shown.version })}
    >
      Prompt file
    </DownloadButton>
  );
  return (
    <>
      <Panel
        title={`Review guidance for ${subsystem}`}
        description={shown ? `Version ${shown.version} of ${latest}` : "None is written yet."}
        actions={download}
      >
        {mayEdit ? (
          <ApiForm
            key={shown?.version}
            route="PUT /guidance/{subsystem}"
            input={{ subsystem, baseVersion: latest }}
            submit={`Save as version ${latest + 1}`}
            done="Guidance saved."
          >
            {shown && shown.version < latest && (
              <Notice tone="warn">This is an older version. Saving restores it.</Notice>
            )}
            <Field label="Guidance, in Markdown">
              <Textarea
                name="markdown"
                required
                rows={18}
                defaultValue={shown?.markdown}
                placeholder={PLACEHOLDER}
                className="font-mono text-xs"
              />
            </Field>
            <Field label="What changed">
              <Input name="note" maxLength={2000} autoComplete="off" />
            </Field>
          </ApiForm>
        ) : (
          shown && <Preformatted className="whitespace-pre-wrap">{shown.markdown}</Preformatted>
        )}
      </Panel>
      {debunked.total > 0 && (
        <Panel title="Debunked here" description="False findings show what an AI reviewer did not know." flush>
          <ul className="divide-y *:wrap-anywhere *:px-3 *:py-2">
            {debunked.items.map(({ id, text, judged }) => (
              <li key={id}>
                {text} {judged?.note && <span className="text-muted">Why not: {judged.note}</span>}
              </li>
            ))}
          </ul>
        </Panel>
      )}
      {versions.length > 0 && (
        <Panel title="Versions" flush>
          <ul className="divide-y *:wrap-anywhere *:px-3 *:py-2">
            {versions.map((row) => (
              <li key={row.version}>
                <Link
                  href={`/settings/guidance/${subsystem}${row.version === latest ? "" : `?version=${row.version}`}`}
                  className="link"
                >
                  Version {row.version}
                </Link>{" "}
                {row.note}{" "}
                <span className="text-muted">
                  {row.actorName}, <Time at={row.createdAt} />
                </span>
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </>
  );
}
