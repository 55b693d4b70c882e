import { isRefusal, Refusal } from "@/lib/errors";
import type { SiteClient } from "./site-client";
import type { SyncStep } from "./sync-step";

export const LORE = "https://lore.kernel.org/all/";

/** Hosts that only redirect to lore. `Link:` trailers are full of them. */
const REDIRECTORS = new Set(["patch.msgid.link", "msgid.link", "lkml.kernel.org"]);

/** `inbox` is the address of the public-inbox that holds the message. */
export type ThreadLocation = { inbox: string; messageId: string };

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Reads a Message-ID, or any page's URL within a thread. A bare Message-ID is looked up in `inbox`. */
export function locateThread(reference: string, inbox: string): ThreadLocation {
  const bare = reference
    .trim()
    .replace(/^(?:Message-ID|Link):\s*/i, "")
    .replace(/^<(.*)>$/, "$1");
  const url = /^https?:\/\//i.test(bare) ? URL.parse(bare) : null;
  if (!url && /^[^\s<>]+@[^\s<>]+$/.test(bare)) return { inbox, messageId: bare };
  const segments = url?.pathname.split("/").filter(Boolean) ?? [];
  const at = segments.findIndex((segment) => decodeSegment(segment).includes("@"));
  if (!url || at < 0) {
    throw new Refusal("invalid_input", `"${reference}" is neither a Message-ID nor the URL of a message on lore.`);
  }
  const messageId = decodeSegment(segments[at] as string);
  if (REDIRECTORS.has(url.hostname)) return { inbox, messageId };
  const list = segments.slice(0, at).join("/");
  return { inbox: `${url.origin}/${list === "" || list === "r" ? "all" : list}/`, messageId };
}

/** The whole thread on every run: it is one request, and messages already stored are left as they are. */
export async function* syncLoreThread(client: SiteClient, messageId: string): AsyncGenerator<SyncStep> {
  const link = `./${encodeURIComponent(messageId).replaceAll("%40", "@")}/t.mbox.gz`;
  const { bytes, url } = await client.get(link).catch((error) => {
    if (!isRefusal(error) || error.code !== "not_found") throw error;
    throw new Refusal("not_found", `${client.address} has no message <${messageId}>.`);
  });
  const isMailbox = (bytes[0] === 0x1f && bytes[1] === 0x8b) || bytes.toString("latin1", 0, 5) === "From ";
  if (!isMailbox) {
    const found = bytes.length === 0 ? "an empty page" : "something that is not a mailbox";
    throw new Refusal(
      "unavailable",
      `${url} answered with ${found}. Save the thread with a browser and import the file.`,
    );
  }
  yield { items: [{ kind: "mailbox", origin: url.href, bytes }], progress: { done: 1, total: 1 } };
}
