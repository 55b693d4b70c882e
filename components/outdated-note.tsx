import type { ReactNode } from "react";
import { LiveProgress } from "@/components/ui/live-progress";
import { Notice } from "@/components/ui/page";
import { Time } from "@/components/ui/time";

/** For a report whose data has changed since it was added up. The page reloads its figures until they are current. */
export function OutdatedNote({ at }: { at: Date | null }): ReactNode {
  if (!at) return null;
  return (
    <Notice>
      These figures are from <Time at={at} exact />. Newer data is being added up, and they will change in a moment.
      <LiveProgress />
    </Notice>
  );
}
