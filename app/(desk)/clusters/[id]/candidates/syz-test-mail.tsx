"use client";

import { type ReactNode, useState } from "react";
import { useReply } from "@/components/api/use-lookup";
import { Options } from "@/components/labelled-options";
import { MailDraftView } from "@/components/mail-draft";
import { Field, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/page";
import type { ClusterBug } from "@/lib/services/candidates/export-candidate";

export function SyzTestMail({ ids, all }: { ids: { id: number; postingId: number }; all: ClusterBug[] }): ReactNode {
  const bugs = all.filter(({ syzbotId }) => syzbotId);
  const [bugId, setBugId] = useState((bugs.find((bug) => bug.hasReproducer) ?? bugs[0])?.id);
  const { result: draft, error } = useReply("GET /clusters/{id}/candidates/{postingId}/syz-test", { ...ids, bugId });
  return (
    <>
      {bugs.length > 1 && (
        <Field label="Bug to test on">
          <Select value={bugId} onChange={(event) => setBugId(Number(event.target.value))}>
            <Options of={bugs.map(({ id, title }) => [id, title])} />
          </Select>
        </Field>
      )}
      {!bugs.find(({ id }) => id === bugId)?.hasReproducer && (
        <Notice tone="warn">No reproducer of this bug is known here, and syzbot cannot test without one.</Notice>
      )}
      {error && <Notice tone="bad">{error}</Notice>}
      {draft ? (
        <MailDraftView draft={draft} fileName="syz-test.eml" />
      ) : (
        !error && <p className="text-muted">Drafting the mail…</p>
      )}
    </>
  );
}
