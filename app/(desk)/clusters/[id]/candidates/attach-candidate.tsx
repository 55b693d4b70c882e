import type { ReactNode } from "react";
import { DialogButton } from "@/components/ui/dialog";
import { can } from "@/lib/services/actor";
import { candidatesOfBugs } from "@/lib/services/series/list-series";
import type { SectionProps } from "../section";
import { AttachCandidateForm } from "./attach-candidate-form";

export async function AttachCandidate({ viewer, cluster }: SectionProps): Promise<ReactNode> {
  if (!can(viewer.actor, "maintainer")) return null;
  return (
    <DialogButton wide label="Attach a patch" title="Attach a candidate patch" shortcut="a">
      <AttachCandidateForm clusterId={cluster.id} earlier={await candidatesOfBugs(viewer.db, cluster.bugIds)} />
    </DialogButton>
  );
}
