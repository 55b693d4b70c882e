import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Facts, Panel } from "@/components/ui/page";
import { unique } from "@/lib/collections";
import { type Contacts, clusterMaintainers } from "@/lib/services/parsing/maintainers";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "./section";

const SHOWN_SECTIONS = 2;

function entries(values: string[]): ReactNode {
  return values.length > 0 && values.map((value) => <p key={value}>{value}</p>);
}

function SectionContacts({ section }: { section: Contacts }): ReactNode {
  return (
    <div className="flex flex-col gap-1.5 text-xs">
      <div className="wrap-anywhere">
        <h3 className="font-medium">
          {section.title} {section.status && <span className="font-normal text-muted">({section.status})</span>}
        </h3>
        <p className="text-muted">
          <code>{section.rule}</code> matches <code>{section.path}</code>
        </p>
      </div>
      <Facts
        facts={[
          ["Lists", entries(section.lists)],
          ["Maintainers", entries(section.maintainers)],
          ["Reviewers", entries(section.reviewers)],
        ]}
      />
    </div>
  );
}

/** For a mail's To or Cc line, where a remark such as "(moderated for non-subscribers)" does not belong. */
function recipients(sections: Contacts[]): string {
  const all = sections.flatMap(({ maintainers, reviewers, lists }) => [...maintainers, ...reviewers, ...lists]);
  return unique(all.map((entry) => entry.replace(/ \([^@]*\)$/, ""))).join(", ");
}

export async function Maintainers({ viewer, cluster }: SectionProps): Promise<ReactNode> {
  // Nobody should be mailed about an invented crash.
  const sections = cluster.isSample ? [] : await clusterMaintainers(viewer.db, cluster);
  if (sections.length === 0) return null;
  const list = (some: Contacts[]): ReactNode =>
    some.map((section, index) => <SectionContacts key={index} section={section} />);
  const more = sections.slice(SHOWN_SECTIONS);
  return (
    <Panel title="Maintainers" actions={<CopyButton small text={recipients(sections)} label="Copy addresses" />}>
      <div className="flex flex-col gap-3">
        {list(sections.slice(0, SHOWN_SECTIONS))}
        {more.length > 0 && (
          <details>
            <summary className="cursor-pointer text-muted text-xs">{countOf(more.length, "more section")}</summary>
            <div className="mt-3 flex flex-col gap-3">{list(more)}</div>
          </details>
        )}
      </div>
    </Panel>
  );
}
