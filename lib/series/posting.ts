import { appliedPatches } from "@/lib/fates/applied-scope";
import type { PostingKind } from "@/lib/fates/series-fate";
import type { MailAddress } from "@/lib/mail/address";
import type { AppliedNotice } from "./applied";
import type { Patch } from "./patch";
import type { MailSummary, PartFacts } from "./summary";
import { type PostingThread, partNumber } from "./thread";

export type { Patch };

/** What is known of one version of a series without holding its text. */
export type PostingOutline = {
  /** The cover letter's, else the first patch's. */
  rootMessageId: string;
  title: string;
  version: number;
  rfc: boolean;
  /** Who sent it. */
  author: MailAddress;
  date: Date | null;
  /** As announced; `complete` tells whether they are all here. */
  patchCount: number;
  complete: boolean;
  insertions: number;
  deletions: number;
};

/** One version of a series, with its text. */
export type Posting = PostingOutline & {
  /** The same for all versions of one piece of work. */
  seriesId: string;
  coverLetter: string | null;
  /** In order. */
  patches: Patch[];
};

/** What a posting's mail says beyond its outline. */
export type PostingFacts = PostingOutline & {
  kind: PostingKind;
  labels: string[];
  paths: string[];
  syzbotIds: string[];
  links: string[];
  aiDisclosures: string[];
  replyCount: number;
  applied: (Omit<AppliedNotice, "listed"> & { messageId: string; date: Date | null }) | null;
  /** The numbers of the patches that someone other than the author answered or tagged. */
  reviewedPatches: number[];
};

/** Gives the address that stands for all of one person's addresses. */
export type PrimaryAddress = (address: string) => string;

export function partsOf({ cover, patches }: PostingThread): MailSummary[] {
  return cover ? [cover, ...patches] : patches;
}

/** Two people may have one name, so this needs more to go with it, such as the same title. */
export function mayBeSamePerson(a: MailAddress, b: MailAddress, primary: PrimaryAddress): boolean {
  return (
    primary(a.address) === primary(b.address) || (a.name.includes(" ") && a.name.toLowerCase() === b.name.toLowerCase())
  );
}

/** From the sender's address, or from another that the posting itself gives them. A name alone proves nothing. */
export function isByAuthor({ from }: MailSummary, thread: PostingThread, primary: PrimaryAddress): boolean {
  const sender = thread.root.from;
  const own = partsOf(thread).flatMap(({ part }) =>
    part && mayBeSamePerson(part.author, sender, primary) ? part.author : [],
  );
  return [sender, ...own].some(({ address }) => primary(address) === primary(from.address));
}

function dateOf({ sentAt }: MailSummary): Date | null {
  return sentAt === null ? null : new Date(sentAt);
}

/** A tag given on the cover letter counts for every patch, as it does for b4. */
function reviewedPatches(thread: PostingThread, primary: PrimaryAddress): number[] {
  const { root, patches, replies } = thread;
  const reviews = replies.filter(({ mail }) => !mail.isBot && !isByAuthor(mail, thread, primary));
  const wholeSeries = reviews.some(({ mail, patchIndex }) => patchIndex === null && mail.approves);
  const answered = new Set(reviews.map(({ patchIndex }) => patchIndex));
  const isTagged = ({ part }: MailSummary): boolean =>
    !!part?.reviewers.some((address) => primary(address) !== primary(root.from.address));
  return patches.filter((patch) => wholeSeries || answered.has(partNumber(patch)) || isTagged(patch)).map(partNumber);
}

function appliedNotice({ patches, replies }: PostingThread): PostingFacts["applied"] {
  const numbered = patches.map((patch) => ({ number: partNumber(patch), title: patch.subject.title }));
  const notices = replies.flatMap(({ mail, patchIndex }) => {
    if (!mail.applied) return [];
    const taken = mail.applied.listed.length || appliedPatches(mail.applied, patchIndex, numbered).length;
    const partly = patches.length > 1 && taken < patches.length;
    return [{ sentence: mail.applied.sentence, partly, messageId: mail.messageId, date: dateOf(mail) }];
  });
  return notices.find(({ partly }) => !partly) ?? notices[0] ?? null;
}

export function kindOf({ root, patches }: PostingThread): PostingKind {
  if (root.isPull) return "pull_request";
  const backports = patches.filter(({ claims }) => claims.some(({ kind }) => kind === "backport"));
  return backports.length * 2 > patches.length ? "backport" : "patches";
}

export function describePosting(thread: PostingThread, primary: PrimaryAddress = (address) => address): PostingFacts {
  const { root, patches } = thread;
  const facts = partsOf(thread).flatMap(({ part }) => part ?? []);
  const all = (list: (part: PartFacts) => string[]): string[] => [...new Set(facts.flatMap(list))];
  const requested = root.claims.filter(({ kind }) => kind === "pull_request").length;
  const announced = (patches[0] ?? root).subject.total ?? (root.isPull ? requested : 1);
  return {
    rootMessageId: root.messageId,
    title: root.subject.title || "(no subject)",
    version: root.subject.version ?? patches[0]?.subject.version ?? 1,
    rfc: root.subject.rfc,
    kind: kindOf(thread),
    labels: root.subject.labels,
    author: root.from,
    date: dateOf(root),
    patchCount: Math.max(announced, patches.length),
    complete:
      (root.isPull && patches.length === 0) ||
      patches.filter((patch) => !patch.placeholder && partNumber(patch) <= announced).length >= Math.max(announced, 1),
    insertions: facts.reduce((sum, { insertions }) => sum + insertions, 0),
    deletions: facts.reduce((sum, { deletions }) => sum + deletions, 0),
    paths: all(({ paths }) => paths),
    syzbotIds: all(({ syzbotIds }) => syzbotIds),
    links: all(({ links }) => links),
    aiDisclosures: all(({ aiDisclosures }) => aiDisclosures),
    replyCount: thread.replies.length,
    applied: appliedNotice(thread),
    reviewedPatches: reviewedPatches(thread, primary),
  };
}
