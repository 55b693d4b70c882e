"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { MailDraftView } from "@/components/mail-draft";
import { CommandButtons, Dialog } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import type { MailDraft } from "@/lib/mail/compose";

const LABEL = "Reply to the reporter";

export function ReporterReply({ clusterId }: { clusterId: number }): ReactNode {
  const [draft, setDraft] = useState<MailDraft>();
  const { run } = useAction();
  const open = (): void =>
    run(async () => setDraft(await callApi("GET /clusters/{id}/reporter-reply", { id: clusterId })));
  const commands = [{ keys: "r", label: LABEL, run: open }];
  useShortcuts(commands);
  return (
    <>
      <CommandButtons small commands={commands} />
      {draft && (
        <Dialog wide title={LABEL} onClose={() => setDraft(undefined)}>
          <MailDraftView draft={draft} fileName={`reply-${clusterId}.eml`} />
        </Dialog>
      )}
    </>
  );
}
