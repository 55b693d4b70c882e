import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import type { Viewer } from "@/lib/auth/session";
import { can } from "@/lib/services/actor";
import { isSampleLoaded } from "@/lib/services/sample/sample-set";

export async function SampleBanner({ viewer: { db, actor } }: { viewer: Viewer }): Promise<ReactNode> {
  if (!(await isSampleLoaded(db))) return null;
  return (
    <div className="mb-4 flex flex-wrap items-center justify-between gap-2 rounded-md bg-warn-soft px-3 py-1.5">
      <p className="text-warn">Sample data is loaded. Whatever is marked “Invented” never happened.</p>
      {can(actor, "maintainer") && (
        <ApiButton small method="DELETE" path="/sample" done="The sample data is removed.">
          Remove sample data
        </ApiButton>
      )}
    </div>
  );
}
