import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import type { Viewer } from "@/lib/auth/session";
import { can } from "@/lib/services/actor";
import { isSampleLoaded, SAMPLE_TRIMMED } from "@/lib/services/sample/sample-set";
import { readSetting } from "@/lib/services/settings";

const REMOVE_INVENTED = {
  confirm:
    "Remove the invented crashes and series? Merges, splits and status changes of those crashes go with them. Patches, reviews, costs and test runs that people added stay.",
  done: "The sample data is removed.",
  children: "Remove sample data",
};

const REMOVE_THE_REST = {
  confirm:
    "Remove the last invented items, and the reviews, findings, costs and test runs that people recorded on them? This cannot be undone.",
  done: "The rest of the sample data is removed.",
  children: "Remove those too",
};

export async function SampleBanner({ viewer: { db, actor } }: { viewer: Viewer }): Promise<ReactNode> {
  const [isLoaded, isRest] = await Promise.all([isSampleLoaded(db), readSetting(db, SAMPLE_TRIMMED)]);
  if (!isLoaded) return null;
  const mayRemove = can(actor, "maintainer");
  return (
    <div className="mb-4 flex flex-wrap items-center justify-between gap-2 rounded-md bg-warn-soft px-3 py-1.5">
      <p className="text-warn">
        {isRest ? "Some sample data stays because people recorded work on it." : "Sample data is loaded."} Whatever is
        marked “Invented” never happened.
      </p>
      {mayRemove && (
        <ApiButton
          small
          route="DELETE /sample"
          input={{ withWork: isRest }}
          {...(isRest ? REMOVE_THE_REST : REMOVE_INVENTED)}
        />
      )}
    </div>
  );
}
