import type { Message, Queryable } from "@/lib/db/client";
import type { StoredSighting } from "@/lib/db/queries/sightings";
import { anyText, read } from "@/lib/db/read";
import { describeSighting } from "@/lib/fates/fate";
import type { SightingKind, Stage } from "@/lib/fates/sighting";
import type { BranchStanding, Whereabouts } from "@/lib/fates/whereabouts";
import { mainlineCommitUrl } from "@/lib/identity/outside-urls";
import { archiveUrl } from "@/lib/mail/archive";

/** A sighting as pages and the API show it. `href` is its page here, else its place on the web. */
export type ShownSighting = {
  kind: SightingKind;
  label: string;
  /** Null when a tree only shows how things stand now. */
  at: Date | null;
  commit: string | null;
  release: string | null;
  quote: string | null;
  from: string | null;
  href: string | null;
};

/** "Where is the fix?" `count` of its `patchCount` patches have reached a step. */
export type FixTrail = {
  patchCount: number;
  posted: { postingId: number; at: Date } | null;
  steps: { stage: Stage; count: number; shownBy: ShownSighting | null }[];
  branches: { name: string; standing: BranchStanding; shownBy: ShownSighting | null }[];
};

/** Gives a function that shows any of these sightings. */
export async function sightingShower(
  db: Queryable,
  sightings: StoredSighting[],
): Promise<(sighting: StoredSighting) => ShownSighting> {
  const mail = await read<
    Pick<Message, "id" | "messageId" | "postingId" | "role" | "fromName" | "fromAddress" | "circleId">
  >(db)`
    SELECT id, "messageId", "postingId", role, "fromName", "fromAddress", "circleId" FROM "Message"
    WHERE "messageId" = ${anyText(sightings.flatMap(({ mailId }) => mailId ?? []))}`;
  const byId = new Map(mail.map((message) => [message.messageId, message]));
  const hrefOf = ({ mailId, kind, stage, hash }: StoredSighting): string | null => {
    const message = byId.get(mailId ?? "");
    if (!message)
      return hash && (kind === "syzbot" || stage === "mainline")
        ? mainlineCommitUrl(hash)
        : hash && stage === "stable"
          ? `https://git.kernel.org/stable/c/${hash}`
          : null;
    if (!message.postingId) return message.circleId === null ? archiveUrl(message.messageId) : null;
    const page = `/series/${message.postingId}?posting=${message.postingId}`;
    return message.role === "reply" ? `${page}&tab=discussion#message-${message.id}` : page;
  };
  return (sighting) => {
    const { kind, at, hash, upstreamHash, release, quote, mailId } = sighting;
    const message = kind === "patchwork" ? undefined : byId.get(mailId ?? "");
    return {
      ...{ kind, release, quote },
      label: describeSighting(sighting),
      at: kind === "code" || kind === "absent" ? null : at,
      commit: hash ?? upstreamHash,
      from: message ? message.fromName || message.fromAddress : null,
      href: hrefOf(sighting),
    };
  };
}

export function fixTrail(
  show: (sighting: StoredSighting) => ShownSighting,
  { steps, branches }: Whereabouts<StoredSighting>,
  posted: FixTrail["posted"],
  patchCount: number,
): FixTrail {
  return {
    patchCount,
    posted,
    steps: steps.map(({ shownBy, ...step }) => ({ ...step, shownBy: shownBy && show(shownBy) })),
    branches: branches.map(({ name, standing, shownBy }) => ({ name, standing, shownBy: shownBy && show(shownBy) })),
  };
}
