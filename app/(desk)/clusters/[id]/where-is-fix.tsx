import type { ReactNode } from "react";
import { FixStrip } from "@/components/fates/fix-strip";
import { Panel } from "@/components/ui/page";
import { describeCommit } from "@/lib/identity/commit";
import { whereIsFix } from "@/lib/services/fates/where-is-fix";
import type { SectionProps } from "./section";

export async function WhereIsFix({ viewer: { db }, cluster }: SectionProps): Promise<ReactNode> {
  const trail = await whereIsFix(db, cluster);
  if (!trail) return null;
  const fix = describeCommit({ commitHash: cluster.fixHash, commitTitle: cluster.fixTitle });
  return (
    <Panel id="fix" title="Where is the fix?" description={<span className="wrap-anywhere">{fix}</span>}>
      <FixStrip trail={trail} />
    </Panel>
  );
}
