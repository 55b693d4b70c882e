import type { ReactNode } from "react";
import { ApiForm } from "@/components/api/api-form";
import { StatusFields, SubsystemFields } from "@/components/clusters/change-fields";
import { VisibilityButton } from "@/components/privacy/visibility-button";
import { DialogButton } from "@/components/ui/dialog";
import { isOpen } from "@/lib/identity/cluster-status";
import { AttachCandidate } from "./candidates/attach-candidate";
import { MarkDuplicate } from "./mark-duplicate";
import type { SectionProps } from "./section";

export function ClusterActions(section: SectionProps): ReactNode {
  const { id, leadBugId, status, subsystems } = section.cluster;
  return (
    <>
      <DialogButton label="Mark duplicate" title="Mark a duplicate" shortcut="m" wide>
        <MarkDuplicate clusterId={id} leadBugId={leadBugId} />
      </DialogButton>
      <DialogButton label="Status" title="Set the status" shortcut="e">
        <ApiForm
          route="POST /clusters/changes"
          input={{ ids: [id], action: "status" }}
          submit="Set status"
          done="Status set."
        >
          <StatusFields initial={isOpen(status) ? "fixed" : "open"} />
        </ApiForm>
      </DialogButton>
      <DialogButton label="Subsystems" title="Set the subsystems" shortcut="t">
        <ApiForm
          route="POST /clusters/changes"
          input={{ ids: [id], action: "subsystems" }}
          submit="Set subsystems"
          done="Subsystems set."
        >
          <SubsystemFields initial={subsystems} />
        </ApiForm>
      </DialogButton>
      <AttachCandidate {...section} />
      <VisibilityButton kind="clusters" of={{ id, circleId: section.cluster.circleId }} />
    </>
  );
}
