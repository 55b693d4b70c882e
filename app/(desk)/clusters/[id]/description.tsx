import type { ReactNode } from "react";
import { MailText } from "@/components/mail/mail-text";
import { OutsideLink } from "@/components/ui/outside-link";
import { Facts } from "@/components/ui/page";
import { mainlineCommitUrl } from "@/lib/identity/outside-urls";
import { namedCommits, namedFiles } from "@/lib/reports/named-code";
import type { FullReport } from "@/lib/services/clusters/reports";

const NAMES_SHOWN = 8;

function codeList(names: string[]): ReactNode {
  return names.length > 0 && <code className="wrap-anywhere text-xs">{names.slice(0, NAMES_SHOWN).join(", ")}</code>;
}

/** A report in words: the code that it names, then its text. */
export function Description({ report: { text, crash } }: { report: FullReport }): ReactNode {
  const commits = namedCommits(text)
    .slice(0, NAMES_SHOWN)
    .map(({ hash, title }) => (
      <p key={hash}>
        <OutsideLink href={mainlineCommitUrl(hash)}>{codeList([hash.slice(0, 12)])}</OutsideLink> {title}
      </p>
    ));
  return (
    <div className="flex flex-col gap-3 px-3.5 py-3">
      <Facts
        facts={[
          ["Functions", codeList(crash?.frames ?? [])],
          ["Files", codeList(namedFiles(text))],
          ["Commits", commits.length > 0 && commits],
        ]}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section tabIndex={0} aria-label="Its text" className="max-h-[40rem] overflow-y-auto">
        <MailText text={text} />
      </section>
    </div>
  );
}
