import { isRefusal, Refusal } from "@/lib/errors";
import type { Reply, SiteClient } from "./site-client";
import type { SyncStep } from "./sync-step";

export const LORE = "https://lore.kernel.org/all/";

/** Hosts that only redirect to lore. `Link:` trailers are full of them. */
const REDIRECTORS = new Set(["patch.msgid.link", "msgid.link", "lkml.kernel.org"]);

const PAGE_OF_MESSAGE = /(?:\/(?:[TtRdf]|raw|t\.mbox(?:\.gz)?|t\.atom))?\/?$/;

/** `inbox` is the address of the public-inbox that holds the message. */
export type ThreadLocation = { inbox: string; messageId: string };

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** A Message-ID may hold slashes, so it is all that stands between the inbox's name and the page's. */
function locateInUrl(url: URL, inbox: string): ThreadLocation {
  const idIn = (path: string): string => decodeSegment(path.replace(PAGE_OF_MESSAGE, ""));
  if (url.href.startsWith(inbox)) return { inbox, messageId: idIn(url.pathname.slice(new URL(inbox).pathname.length)) };
  const [, first = "", ...rest] = url.pathname.split("/");
  const isRedirector = REDIRECTORS.has(url.hostname);
  const hasList = isRedirector
    ? url.hostname === "lkml.kernel.org" && rest.length > 0
    : !decodeSegment(first).includes("@");
  const messageId = idIn((hasList ? rest : [first, ...rest]).join("/"));
  return { inbox: isRedirector ? inbox : `${url.origin}/${hasList && first !== "r" ? first : "all"}/`, messageId };
}

/** Reads a Message-ID, or any page's URL within a thread. A bare Message-ID is looked up in `inbox`. */
export function locateThread(reference: string, inbox: string): ThreadLocation {
  const bare = reference
    .trim()
    .replace(/^(?:Message-ID|Link):\s*/i, "")
    .replace(/^<(.*)>$/, "$1");
  const url = /^https?:\/\//i.test(bare) ? URL.parse(bare) : null;
  // Without an "@", only its brackets or its header's name tell a Message-ID from a slip.
  if (!url && /^[^\s<>]+$/.test(bare) && (bare.includes("@") || bare !== reference.trim()))
    return { inbox, messageId: bare };
  const location = url && locateInUrl(url, inbox);
  if (location?.messageId) return location;
  throw new Refusal("invalid_input", `"${reference}" is neither a Message-ID nor the URL of a message on lore.`);
}

/** The whole thread on every run: it is one request, and messages already stored are left as they are. */
export async function* syncLoreThread(client: SiteClient, messageId: string): AsyncGenerator<SyncStep> {
  const link = `./${encodeURIComponent(messageId).replaceAll("%40", "@")}/t.mbox.gz`;
  const isMissing = (error: unknown): boolean => isRefusal(error) && error.code === "not_found";
  // What looked like the start of a Message-ID may be the rest of a deeper inbox's path.
  const withSlashes = (error: unknown): Promise<Reply> =>
    isMissing(error) && link.includes("%2F") ? client.get(link.replaceAll("%2F", "/")) : Promise.reject(error);
  const { bytes, url } = await client
    .get(link)
    .catch(withSlashes)
    .catch((error) => {
      if (!isMissing(error)) throw error;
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
