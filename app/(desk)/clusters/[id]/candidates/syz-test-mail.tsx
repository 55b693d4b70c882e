"use client";

import { type ReactNode, useEffect, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { MailDraftView } from "@/components/mail-draft";
import { Field, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/page";
import { messageOf } from "@/lib/errors";
import type { MailDraft } from "@/lib/mail/compose";
import type { ClusterBug } from "@/lib/services/candidates/export-candidate";

export function SyzTestMail({ path, bugs }: { path: string; bugs: ClusterBug[] }): ReactNode {
  const [bugId, setBugId] = useState((bugs.find((bug) => bug.hasReproducer) ?? bugs[0])?.id);
  const [loaded, setLoaded] = useState<{ draft?: MailDraft; error?: string }>({});
  useEffect(() => {
    let isCurrent = true;
    setLoaded({});
    callApi<MailDraft>("GET", `${path}/syz-test?bugId=${bugId}`)
      .then(
        (draft) => ({ draft }),
        (error) => ({ error: messageOf(error) }),
      )
      .then((result) => isCurrent && setLoaded(result));
    return () => {
      isCurrent = false;
    };
  }, [path, bugId]);
  return (
    <>
      {bugs.length > 1 && (
        <Field label="Bug to test on">
          <Select value={bugId} onChange={(event) => setBugId(Number(event.target.value))}>
            {bugs.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {!bugs.find(({ id }) => id === bugId)?.hasReproducer && (
        <Notice tone="warn">No reproducer of this bug is known here, and syzbot cannot test without one.</Notice>
      )}
      {loaded.error && <Notice tone="bad">{loaded.error}</Notice>}
      {loaded.draft ? (
        <MailDraftView draft={loaded.draft} fileName="syz-test.eml" />
      ) : (
        !loaded.error && <p className="text-muted">Drafting the mail…</p>
      )}
    </>
  );
}
