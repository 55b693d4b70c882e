import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { StepKeys } from "@/components/ui/step-keys";
import { unique } from "@/lib/collections";
import { abridged } from "@/lib/mail/abridge";
import { unquotedText } from "@/lib/mail/quotes";
import { reviewTags } from "@/lib/series/trailers";
import type { ThreadMail } from "@/lib/services/mail/mail-threads";
import { FoldedMail } from "./folded-mail";

export const MAILS_PER_PAGE = 40;
const TEXT_ROOM = 120_000;

export function TagBadges({ written }: { written: string }): ReactNode {
  return unique(reviewTags(written).map(({ name }) => name)).map((name) => (
    <Badge key={name} tone={name.startsWith("Na") ? "bad" : "good"}>
      {name}
    </Badge>
  ));
}

function Badges({ mail }: { mail: ThreadMail }): ReactNode {
  return (
    <>
      {mail.sender !== "other" && <Badge>{mail.sender}</Badge>}
      <TagBadges written={unquotedText(mail.body)} />
    </>
  );
}

type Props = {
  mails: ThreadMail[];
  /** True where the page already shows what the first mails report. */
  foldsOpeners: boolean;
  canDelete: boolean;
};

export function MailThread({ mails, foldsOpeners, canDelete }: Props): ReactNode {
  return (
    <>
      <StepKeys selector="[data-mail][open]" noun="unfolded mail" next="Shift+J" previous="Shift+K" />
      {abridged(mails, TEXT_ROOM).map(({ references: _, ...mail }, index) => (
        <FoldedMail
          key={mail.id}
          mail={mail}
          isOpen={mail.depth === 0 ? !foldsOpeners : mail.sender !== "bot"}
          badges={<Badges mail={mails[index] as ThreadMail} />}
          canDelete={canDelete}
        >
          {mail.postingId !== null && !mail.body && (
            <Link className="link wrap-anywhere" href={`/series/${mail.postingId}`}>
              {mail.subject}
            </Link>
          )}
        </FoldedMail>
      ))}
    </>
  );
}
