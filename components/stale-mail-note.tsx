import type { ReactNode } from "react";
import { Notice } from "@/components/ui/page";
import type { Viewer } from "@/lib/auth/session";
import { staleMailSources } from "@/lib/services/postings/stale-sources";
import { formatDay } from "@/lib/text/dates";

/** Nothing, while every source of mail keeps up. */
export async function StaleMailNote({ viewer }: { viewer: Viewer }): Promise<ReactNode> {
  const stale = await staleMailSources(viewer.db);
  if (stale.length === 0) return null;
  return (
    <Notice tone="warn">
      This data is stale:{" "}
      {stale.map(({ name, since }) => `${name} has not been read since ${formatDay(since)}`).join(", and ")}. Waits run
      on to today, but later replies and merges are missing. An admin can see why under Import.
    </Notice>
  );
}
