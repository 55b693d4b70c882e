import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { describeEvent } from "@/lib/activity/describe";
import type { Viewer } from "@/lib/auth/session";
import { type ActivityEntry, listActivity } from "@/lib/services/activity/activity";
import { involvementIn } from "@/lib/services/activity/involvement";
import type { Item } from "@/lib/services/activity/items";
import { can } from "@/lib/services/actor";
import { mayWithdraw } from "@/lib/services/own-records";
import { HandOverButtons, NoteForm } from "./item-controls";

function hrefOf({ bugId, postingId, mailId }: ActivityEntry, { kind }: Item): string | null {
  if (mailId)
    return postingId
      ? `/series/${postingId}?posting=${postingId}&tab=discussion#message-${mailId}`
      : `/mail/${mailId}#message-${mailId}`;
  if (!bugId || !postingId) return null;
  return kind === "cluster" ? `/series/${postingId}` : `/clusters/${bugId}`;
}

/** Who has it, the team's notes, and what has happened. A cluster's decisions have a panel of their own, with undo. */
export async function ActivityPanel({
  viewer: { db, actor },
  item,
  page,
}: {
  viewer: Viewer;
  item: Item;
  page: number;
}): Promise<ReactNode> {
  const [{ assignees, isWatching }, { items, ...paging }] = await Promise.all([
    involvementIn(db, actor, item),
    listActivity(db, item, { page, perPage: 8 }, ["decided"]),
  ]);
  const isMaintainer = can(actor, "maintainer");
  return (
    <Panel
      flush
      title="Activity"
      description={assignees.length > 0 && `Assigned to ${assignees.map(({ name }) => name).join(" and ")}`}
      actions={<HandOverButtons item={item} isWatching={isWatching} canAssign={isMaintainer} />}
    >
      {isMaintainer && (
        <div className="border-b p-3">
          <NoteForm item={item} />
        </div>
      )}
      <ol className="divide-y">
        {items.map((entry) => {
          const href = hrefOf(entry, item);
          const isNote = entry.kind === "note";
          return (
            <li key={entry.id} className="wrap-anywhere px-3 py-1.5">
              <div className="flex items-center justify-between gap-3 text-xs">
                {href ? (
                  <Link className="link" href={href}>
                    {describeEvent(entry)}
                  </Link>
                ) : (
                  <span>{describeEvent(entry)}</span>
                )}
                <span className="flex shrink-0 items-center gap-1 text-muted">
                  {isNote && mayWithdraw(actor, { actorName: entry.by, userId: entry.userId }) && (
                    <ApiButton
                      small
                      variant="quiet"
                      route="DELETE /notes/{id}"
                      input={{ id: entry.id }}
                      confirm="Remove this note?"
                    >
                      Remove
                    </ApiButton>
                  )}
                  <Time at={entry.at} />
                </span>
              </div>
              {isNote && <p className="whitespace-pre-wrap">{entry.text}</p>}
            </li>
          );
        })}
      </ol>
      <Pagination {...paging} name="activityPage" />
    </Panel>
  );
}
