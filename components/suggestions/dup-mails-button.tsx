import { Mail } from "lucide-react";
import type { ReactNode } from "react";
import { MailDraftView } from "@/components/mail-draft";
import { DialogButton } from "@/components/ui/dialog";
import type { DupMail } from "@/lib/services/suggestions/dup-mails";

const MOST_MAILS = 20;

/** Offers the `#syz dup:` mails, if there are any. */
export function DupMailsButton({ mails, shortcut }: { mails: DupMail[]; shortcut?: string }): ReactNode {
  if (mails.length === 0) return null;
  const label = (
    <>
      <Mail /> Tell syzbot{mails.length > 1 && ` (${mails.length} mails)`}
    </>
  );
  return (
    <DialogButton small wide label={label} shortcut={shortcut} title="Tell syzbot about the duplicates">
      <p className="text-muted">syzbot takes one mail for each duplicate, as plain text, at that bug's own address.</p>
      {mails.length > MOST_MAILS && <p>These are the first {MOST_MAILS}. The next come once syzbot has taken them.</p>}
      {mails.slice(0, MOST_MAILS).map(({ bugId, draft }) => (
        <div key={`${bugId} ${draft.body}`} className="border-t pt-3">
          <MailDraftView draft={draft} fileName={`syz-dup-${bugId}.eml`} />
        </div>
      ))}
    </DialogButton>
  );
}
