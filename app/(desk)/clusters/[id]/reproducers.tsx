import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { Badge } from "@/components/ui/badge";
import { OutsideLink } from "@/components/ui/outside-link";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import { groupBy } from "@/lib/collections";
import { can } from "@/lib/services/actor";
import { pageFrom } from "@/lib/services/paging";
import { type ClusterReproducers, listReproducers, type ReproducerRow } from "@/lib/services/sources/reproducers";
import { formatDay } from "@/lib/text/dates";
import { AddReproducer } from "./add-reproducer";
import type { SectionProps } from "./section";

const PER_PAGE = 6;

/** A download when the text is stored here, else a link to where it is. */
function FileLink({
  href,
  url,
  children,
}: {
  href: string | false;
  url?: string | null;
  children: ReactNode;
}): ReactNode {
  if (!href) return <OutsideLink href={url}>{children} ↗</OutsideLink>;
  return (
    <a download href={href} className="link">
      {children}
    </a>
  );
}

/** The C and syz forms of one reproducer, which share a kernel and a config. */
function ReproducerGroup({
  forms,
  showBug,
  canFetch,
}: {
  forms: ReproducerRow[];
  showBug: boolean;
  canFetch: boolean;
}): ReactNode {
  const [first] = forms as [ReproducerRow];
  const isLinked = (!first.hasText && first.url) || (!first.hasConfigText && first.configUrl);
  const options = forms.find((form) => form.options)?.options;
  return (
    <li className="flex flex-col gap-0.5 px-3 py-2">
      <div className="flex flex-wrap items-center gap-x-3 font-medium">
        {forms.map(({ id, language, hasText, url }) => (
          <FileLink
            key={id}
            href={hasText && apiAddress("GET /reproducers/{id}/{part}", { id, part: "program" })}
            url={url}
          >
            {language === "c" ? "C program" : "syz program"}
          </FileLink>
        ))}
        {(first.hasConfigText || first.configUrl) && (
          <FileLink
            href={first.hasConfigText && apiAddress("GET /reproducers/{id}/{part}", { id: first.id, part: "config" })}
            url={first.configUrl}
          >
            .config
          </FileLink>
        )}
        {canFetch && isLinked && (
          <ApiButton
            small
            variant="quiet"
            route="POST /reproducers/{id}/fetch"
            input={{ id: first.id }}
            done="Fetched."
          >
            Fetch
          </ApiButton>
        )}
        {first.obsolete && <Badge title="Its source says that it no longer triggers the bug">Obsolete</Badge>}
      </div>
      <p className="wrap-anywhere text-muted text-xs">
        {first.kernelCommit ? <code>{first.kernelCommit.slice(0, 12)}</code> : "Kernel commit unknown"}
        {first.kernelRepository && (
          <span title={first.kernelRepository}> in {first.kernelRepository.split("/").slice(-2).join("/")}</span>
        )}
        {first.foundAt && (
          <>
            , <Time at={first.foundAt} />
          </>
        )}
      </p>
      {showBug && <p className="wrap-anywhere text-muted text-xs">{first.bugTitle}</p>}
      {options && (
        <details className="text-muted text-xs">
          <summary className="cursor-pointer">Options</summary>
          <code className="wrap-anywhere">{options}</code>
        </details>
      )}
    </li>
  );
}

function ConsoleLogs({ logs }: { logs: ClusterReproducers["consoleLogs"] }): ReactNode {
  return (
    <div className="border-t px-3 py-2 text-xs">
      <h3 className="mb-1 font-medium">Latest console logs, for syz-repro</h3>
      <ul className="flex flex-col gap-1">
        {logs.map(({ id, manager, receivedAt, originalTitle }) => (
          <li key={id} className="wrap-anywhere text-muted">
            <FileLink href={apiAddress("GET /console-logs/{id}", { id })}>
              <Time exact at={receivedAt} />
            </FileLink>{" "}
            from {manager}
            {originalTitle && `, while reproducing “${originalTitle}”`}
          </li>
        ))}
      </ul>
    </div>
  );
}

export async function Reproducers({ viewer, cluster, page }: SectionProps & { page: number }): Promise<ReactNode> {
  const { reproducers, consoleLogs } = await listReproducers(viewer.db, cluster.bugIds);
  const canChange = can(viewer.actor, "maintainer");
  const sameRun = (row: ReproducerRow): string =>
    [row.bugId, row.kernelCommit, row.configUrl, row.obsolete, row.foundAt && formatDay(row.foundAt)].join();
  const { items, ...paging } = pageFrom([...groupBy(reproducers, sameRun)], { page, perPage: PER_PAGE });
  const groups = items.map(([key, forms]) => (
    <ReproducerGroup key={key} forms={forms} showBug={cluster.bugCount > 1} canFetch={canChange} />
  ));
  const description = groups.length > 0 ? "Run them only in a virtual machine." : undefined;
  return (
    <Panel
      id="reproducers"
      title="Reproducers"
      description={description}
      actions={canChange && <AddReproducer bugId={cluster.leadBugId ?? cluster.id} />}
      flush
    >
      {paging.total === 0 ? (
        <p className="px-3 py-2 text-muted">
          None is known. They come with syzbot's mail and JSON, and from syz-manager.
        </p>
      ) : (
        <ul className="divide-y">{groups}</ul>
      )}
      <Pagination {...paging} name="reproducerPage" />
      {consoleLogs.length > 0 && <ConsoleLogs logs={consoleLogs} />}
    </Panel>
  );
}
