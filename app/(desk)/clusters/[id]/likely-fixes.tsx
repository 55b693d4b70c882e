import type { ReactNode } from "react";
import { AnswerButtons } from "@/components/suggestions/answer-buttons";
import { Likelihood } from "@/components/suggestions/likelihood";
import { MatchRow, PatchLine } from "@/components/suggestions/match-row";
import { Panel } from "@/components/ui/page";
import { can } from "@/lib/services/actor";
import { likelyFixesOf } from "@/lib/services/suggestions/likely-fixes";
import type { SectionProps } from "./section";

export async function LikelyFixes({ viewer: { db, actor }, cluster }: SectionProps): Promise<ReactNode> {
  const fixes = await likelyFixesOf(db, cluster);
  if (fixes.length === 0) return null;
  return (
    <Panel id="likely-fixes" flush title="May already fix it">
      <ul className="divide-y">
        {fixes.map(({ patch, probability, reasons }, place) => (
          <MatchRow
            key={patch.id}
            reasons={reasons}
            heading={
              <>
                <Likelihood probability={probability} /> <PatchLine patch={patch} />
              </>
            }
            actions={
              can(actor, "maintainer") && (
                <AnswerButtons
                  route="PUT /clusters/{id}/likely-fixes/{postingId}"
                  input={{ id: cluster.id, postingId: patch.postingId }}
                  subject={patch.title}
                  hasKeys={place === 0}
                />
              )
            }
          />
        ))}
      </ul>
    </Panel>
  );
}
