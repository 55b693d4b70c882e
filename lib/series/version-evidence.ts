import { plainTitle } from "@/lib/fates/likeness";
import type { MailAddress } from "@/lib/mail/address";
import { isMadeUpId } from "@/lib/mail/message";
import { DAY_MS } from "@/lib/text/dates";
import { describePosting, mayBeSamePerson, type PrimaryAddress, partsOf } from "./posting";
import type { PostingThread } from "./thread";
import { wordOverlap } from "./word-overlap";

/** What tells whether two postings are versions of one series. Plain JSON. */
export type VersionFacts = {
  /** The root's Message-ID. */
  id: string;
  author: MailAddress;
  sentAt: number | null;
  version: number;
  /** Its subject says so. */
  resend: boolean;
  isPull: boolean;
  title: string;
  patchTitles: string[];
  paths: string[];
  /** The stable kernels that a backport is for, as in "6.1.y"; empty for mainline. */
  kernels: string;
  changeId: string | null;
  messageIds: string[];
  versionLinks: string[];
  /** The mail above it in its thread. */
  ancestors: string[];
};

/** Strongest first. */
export const JOIN_REASONS = {
  person: "by a person",
  change_id: "same change-id",
  link: "links to the earlier version",
  title: "same author and title",
  patches: "a later version of the same patches",
} as const;

export type JoinReason = keyof typeof JOIN_REASONS;

const MAX_PATHS = 50;

export function versionFacts(thread: PostingThread): VersionFacts {
  const posting = describePosting(thread);
  const parts = partsOf(thread);
  return {
    id: posting.rootMessageId,
    author: posting.author,
    sentAt: thread.root.sentAt,
    version: posting.version,
    resend: thread.root.subject.resend,
    isPull: thread.root.isPull,
    title: plainTitle(thread.root.subject.title),
    patchTitles: thread.patches.map(({ subject }) => plainTitle(subject.title)),
    paths: posting.paths.slice(0, MAX_PATHS),
    // A tree such as "for-7.1" or "cgroup/for-7.1-fixes" is mainline.
    kernels: posting.labels.filter((label) => /^(?:v|linux-|stable\W?)?\d+\.\d+/.test(label)).join(" "),
    changeId: thread.root.part?.changeId ?? null,
    messageIds: parts.map(({ messageId }) => messageId),
    versionLinks: [...new Set(parts.flatMap(({ part }) => part?.versionLinks ?? []))],
    ancestors: thread.root.references,
  };
}

/** Postings can only be joined automatically if they share one of these. */
export function joinKeys({ changeId, title, isPull, patchTitles, ...facts }: VersionFacts): string[] {
  const titles = [...(title ? [`title ${title}`] : []), ...(patchTitles.length > 1 ? patchTitles : [])];
  const keys = [
    ...(changeId ? [`change ${changeId}`] : []),
    ...titles.map((key) => `${isPull ? "pull" : "patches"} ${key}`),
    ...facts.messageIds,
    ...facts.versionLinks,
  ];
  return [...new Set(keys.map((key) => key.slice(0, 500)))];
}

function shared(a: string[], b: string[]): number {
  return a.filter((item) => b.includes(item)).length;
}

function byOneAuthor(a: VersionFacts, b: VersionFacts, primary: PrimaryAddress): boolean {
  return a.author.address !== "" && mayBeSamePerson(a.author, b.author, primary);
}

function daysSentApart(earlier: VersionFacts, later: VersionFacts): number {
  return ((later.sentAt ?? 0) - (earlier.sentAt ?? 0)) / DAY_MS;
}

function haveMostPatchesInCommon(a: VersionFacts, b: VersionFacts): boolean {
  const common = shared(a.patchTitles, b.patchTitles);
  return a.kernels === b.kernels && common >= 2 && common * 2 > Math.max(a.patchTitles.length, b.patchTitles.length);
}

/** Why `later` is a new version of `earlier`, if it is. */
export function joinReason(earlier: VersionFacts, later: VersionFacts, primary: PrimaryAddress): JoinReason | null {
  if (Boolean(earlier.isPull) !== Boolean(later.isPull)) return null;
  if (later.changeId && later.changeId === earlier.changeId) return "change_id";
  const sameAuthor = byOneAuthor(earlier, later, primary);
  const isRespin = later.version > earlier.version;
  const linked = shared(later.versionLinks, earlier.messageIds) > 0;
  if (linked && (sameAuthor || (isRespin && shared(earlier.paths, later.paths) > 0))) return "link";
  if (!sameAuthor || earlier.title !== later.title || later.title === "") {
    // Authors retitle their cover letters, and one person takes over another's series under its old title.
    const isContinued =
      isRespin && (sameAuthor || earlier.title === later.title) && daysSentApart(earlier, later) <= 180;
    return isContinued && haveMostPatchesInCommon(earlier, later) ? "patches" : null;
  }
  if (isRespin) return daysSentApart(earlier, later) <= 730 ? "title" : null;
  if (later.isPull) return null;
  // Patch files with one title and no new version number are rival attempts, not a resend.
  if (isMadeUpId(later.id) && isMadeUpId(earlier.id)) return null;
  // Maintainers send "fixes for net" every week, each time with other patches.
  const coverOnly = earlier.patchTitles.length === 0 || later.patchTitles.length === 0;
  const samePatches = coverOnly || shared(earlier.patchTitles, later.patchTitles) > 0;
  const isResend = later.resend && later.version === earlier.version && shared(earlier.paths, later.paths) > 0;
  return (samePatches || isResend) && daysSentApart(earlier, later) <= 365 ? "title" : null;
}

/** Why `later` may be a retitled version of `earlier`. Likeness only suggests: a person decides. */
export function joinHint(
  earlier: VersionFacts,
  later: VersionFacts,
  primary: PrimaryAddress,
  nameOneBug = false,
): string | null {
  const days = daysSentApart(earlier, later);
  if (earlier.isPull || later.isPull || !byOneAuthor(earlier, later, primary) || days > 180) return null;
  const isRespin = later.version > earlier.version;
  const samePatches = shared(earlier.patchTitles, later.patchTitles);
  const sizes = [earlier.patchTitles.length, later.patchTitles.length];
  const enough = isRespin ? Math.min(...sizes) : Math.max(...sizes) + 1;
  if (samePatches > 0 && samePatches * 2 >= enough) return "same author and patch titles";
  if (!isRespin) return null;
  if (nameOneBug) return "same author and syzbot bug";
  if (shared(earlier.paths, later.paths) === 0) return null;
  if (shared(later.ancestors, earlier.messageIds) > 0) return "same author and files, and one answers the other";
  const isNext = later.version === earlier.version + 1 && days <= 60;
  return isNext && wordOverlap(earlier.title, later.title) >= 0.6 ? "same author and files, similar title" : null;
}
