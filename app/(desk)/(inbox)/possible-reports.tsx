import type { ReactNode } from "react";
import { ReportQuestion } from "@/components/mail/report-question";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { UnsureMail } from "@/lib/services/mail/mail-threads";

export function PossibleReports({ mails, canAnswer }: { mails: UnsureMail[]; canAnswer: boolean }): ReactNode {
  return (
    <ul aria-label="Possible reports">
      {mails.map((mail) => (
        <li key={mail.id} className="flex flex-wrap items-start gap-x-4 gap-y-2 border-t px-3.5 py-2 first:border-t-0">
          <div className="wrap-anywhere min-w-0 flex-1 basis-80">
            <Link href={`/mail/${mail.id}`} className="font-medium hover:text-accent">
              {mail.subject || "(no subject)"}
            </Link>
            <p className="line-clamp-2 text-muted text-xs">
              {mail.fromName || mail.fromAddress}, <Time at={mail.sentAt} />: {mail.excerpt}
            </p>
          </div>
          {canAnswer && <ReportQuestion mailId={mail.id} isAsked opensBug={false} />}
        </li>
      ))}
    </ul>
  );
}
