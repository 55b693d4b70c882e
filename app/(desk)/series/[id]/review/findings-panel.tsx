import type { ReactNode } from "react";
import { FindingList } from "@/components/findings/finding-list";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { can } from "@/lib/services/actor";
import { findingPlaces, listFindings } from "@/lib/services/findings/list-findings";
import { MAX_PER_PAGE } from "@/lib/services/paging";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "../section";
import { NewFinding } from "./new-finding";

const FINDINGS_SHOWN = 20;

export async function FindingsPanel({ viewer: { db, actor }, postingId }: SectionProps): Promise<ReactNode> {
  const [{ items, total }, patches] = await Promise.all([
    listFindings(db, { postingId, page: 1, perPage: MAX_PER_PAGE }),
    findingPlaces(db, postingId),
  ]);
  const mayEdit = can(actor, "maintainer");
  const unverified = items.filter(({ byAi, verdict }) => byAi && verdict === "unverified").length;
  const blockers = items.filter(({ blocker, verdict }) => blocker && verdict !== "false").length;
  const counts = [
    countOf(total, "finding"),
    blockers > 0 && countOf(blockers, "blocker"),
    unverified > 0 && countOf(unverified, "unverified AI claim"),
  ];
  const shown = items.slice(0, FINDINGS_SHOWN);
  const hint = mayEdit ? "Select text in a reply to make it a finding." : "";
  return (
    <Panel
      id="findings"
      title="Findings"
      description={`${total > 0 ? counts.filter(Boolean).join(", ") : "None yet"}. ${hint}`}
      actions={mayEdit && <NewFinding postingId={postingId} patches={patches} />}
      flush
    >
      {total > 0 && (
        <>
          <FindingList key={postingId} findings={shown} actor={actor} />
          {total > shown.length && (
            <p className="border-t px-3 py-2">
              <Link href={`/ai-review/findings?postingId=${postingId}`} className="link">
                All {total} findings
              </Link>
            </p>
          )}
        </>
      )}
    </Panel>
  );
}
