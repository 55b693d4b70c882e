import type { MailAddress } from "@/lib/mail/address";
import { isMadeUpId } from "@/lib/mail/message";
import { describePosting, isSamePerson, type PrimaryAddress, partsOf } from "./posting";
import type { PostingThread } from "./thread";
import { wordOverlap } from "./word-overlap";

/** What tells whether two postings are versions of one series. Plain JSON. */
export type VersionFacts = {
  /** The root's Message-ID. */
  id: string;
  author: MailAddress;
  sentAt: number | null;
  version: number;
  title: string;
  patchTitles: string[];
  paths: string[];
  /** The stable kernels that a backport is for, as in "6.1"; empty for mainline. */
  kernels: string;
  changeId: string | null;
  messageIds: string[];
  versionLinks: string[];
  /** The mail above it in its thread. */
  ancestors: string[];
};

/** Strongest first. */
export const JOIN_REASONS = {
  person: "joined by a person",
  change_id: "same change-id",
  link: "links to the earlier version",
  title: "same author and title",
  patches: "same author and patch titles",
  reply: "sent by the same author in reply to the earlier version",
  similar: "same author and files, similar title",
} as const;

export type JoinReason = keyof typeof JOIN_REASONS;

const DAY = 86_400_000;
const MAX_PATHS = 50;

function plainTitle(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).join(" ");
}

export function versionFacts(thread: PostingThread): VersionFacts {
  const posting = describePosting(thread);
  const parts = partsOf(thread);
  return {
    id: posting.rootMessageId,
    author: posting.author,
    sentAt: thread.root.sentAt,
    version: posting.version,
    title: plainTitle(thread.root.subject.title),
    patchTitles: thread.patches.map(({ subject }) => plainTitle(subject.title)),
    paths: posting.paths.slice(0, MAX_PATHS),
    // A tree such as "for-7.1" or "cgroup/for-7.1-fixes" is mainline.
    kernels: posting.labels
      .flatMap((label) => (/^(?:v|linux-|stable\W?)?\d+\.\d+/.test(label) ? label.match(/\d+\.\d+/g) : []))
      .join(" "),
    changeId: thread.root.part?.changeId ?? null,
    messageIds: parts.map(({ messageId }) => messageId),
    versionLinks: [...new Set(parts.flatMap(({ part }) => part?.versionLinks ?? []))],
    ancestors: thread.root.references,
  };
}

/** Postings can only be joined automatically if they share one of these. */
export function joinKeys(facts: VersionFacts, primary: PrimaryAddress): string[] {
  const { name, address } = facts.author;
  const keys = [
    ...(address ? [`address ${primary(address)}`] : []),
    ...(address && name.includes(" ") ? [`name ${name.toLowerCase()}`] : []),
    ...(facts.changeId ? [`change ${facts.changeId}`] : []),
    ...facts.messageIds,
    ...facts.versionLinks,
  ];
  return [...new Set(keys.map((key) => key.slice(0, 500)))];
}

function shared(a: string[], b: string[]): number {
  return a.filter((item) => b.includes(item)).length;
}

/** Why `later` looks like a new version of `earlier`, if it does. */
export function joinReason(earlier: VersionFacts, later: VersionFacts, primary: PrimaryAddress): JoinReason | null {
  if (earlier.kernels !== later.kernels) return null;
  if (later.changeId && later.changeId === earlier.changeId) return "change_id";
  const sameAuthor = later.author.address !== "" && isSamePerson(earlier.author, later.author, primary);
  const isRespin = later.version > earlier.version;
  const sharesFiles = shared(earlier.paths, later.paths) > 0;
  const linked = shared(later.versionLinks, earlier.messageIds) > 0;
  if (linked && (sameAuthor || (isRespin && sharesFiles))) return "link";
  // Patch files with one title and no version are rival attempts, not a resend.
  if (!sameAuthor || (!isRespin && isMadeUpId(later.id) && isMadeUpId(earlier.id))) return null;

  const days = ((later.sentAt ?? 0) - (earlier.sentAt ?? 0)) / DAY;
  if (days > (isRespin ? 730 : 180)) return null;
  const samePatches = shared(earlier.patchTitles, later.patchTitles);
  const sizes = [earlier.patchTitles.length, later.patchTitles.length];
  // Maintainers send "fixes for net" every week, each time with other patches.
  if (earlier.title === later.title && (samePatches > 0 || isRespin || sizes.includes(0))) return "title";
  if (samePatches > 0 && samePatches * 2 >= (isRespin ? Math.min(...sizes) : Math.max(...sizes) + 1)) return "patches";
  if (!isRespin) return null;
  if (sharesFiles && shared(later.ancestors, earlier.messageIds) > 0) return "reply";
  const isNext = later.version === earlier.version + 1 && days <= 60;
  return isNext && sharesFiles && wordOverlap(earlier.title, later.title) >= 0.7 ? "similar" : null;
}
