import { holdsFromAuthor } from "@/lib/series/applied";
import { isAccepted, type PatchworkStatus } from "@/lib/series/patchwork";
import { mayBeSamePerson, partsOf } from "@/lib/series/posting";
import type { MailSummary } from "@/lib/series/summary";
import { type PostingThread, partNumber } from "@/lib/series/thread";
import { appliedPatches } from "./applied-scope";
import { isSameTitle } from "./likeness";
import type { Claim, Sighting } from "./sighting";

// What mail says through its place in a thread: "Applied" means the patch above it.

type Reply = PostingThread["replies"][number];
type Tracked = Pick<PatchworkStatus, "state" | "commit" | "statedAt">;

function sighted(mail: MailSummary, claim: Claim): Sighting {
  return { ...claim, at: new Date(mail.sentAt ?? 0), mailId: mail.messageId };
}

function naming(patch: MailSummary): Pick<Claim, "about" | "title" | "authorName" | "authorAddress"> {
  const { name, address } = patch.part?.author ?? patch.from;
  return { about: patch.messageId, title: patch.subject.title, authorName: name, authorAddress: address };
}

/** A cover letter stands for its patches when none of them came to this list. */
function patchesOf({ root, patches }: PostingThread): MailSummary[] {
  return patches.length > 0 ? patches : [root];
}

function isByAuthor({ root }: PostingThread, mail: MailSummary): boolean {
  return mayBeSamePerson(mail.from, root.from, (address) => address);
}

function applications(thread: PostingThread, { mail, patchIndex }: Reply): Claim[] {
  if (!mail.applied || (isByAuthor(thread, mail) && !holdsFromAuthor(mail.applied))) return [];
  const { sentence, listed } = mail.applied;
  const taken = { kind: "applied", stage: "applied", quote: sentence } as const;
  const patches = patchesOf(thread);
  if (listed.length > 0 && thread.patches.length > 0) {
    // A bot may answer the wrong version, where the same number is another patch. So the title goes first.
    const byTitle = listed.map(({ title }) => patches.find(({ subject }) => isSameTitle(subject.title, title)));
    return listed.map(({ part, title, hash }, index) => {
      const numbered = patches.find((one) => partNumber(one) === (part ?? 1) && !byTitle.includes(one));
      const patch = byTitle[index] ?? (thread.patches.length >= listed.length ? numbered : undefined);
      return { ...taken, ...(patch && naming(patch)), title, hash };
    });
  }
  const numbered = patches.map((patch) => ({ number: partNumber(patch), title: patch.subject.title, patch }));
  const chosen = (thread.root.subject.total ?? 1) === 1 ? numbered : appliedPatches(mail.applied, patchIndex, numbered);
  if (chosen.length === 0) return [{ ...taken, kind: "applied_some", about: patches[0]?.messageId }];
  return chosen.map(({ patch }) => ({ ...taken, ...naming(patch) }));
}

function refusals(thread: PostingThread, { mail, patchIndex }: Reply): Claim[] {
  if (!mail.refusal || mail.applied) return [];
  const { kind, quote, whole } = mail.refusal;
  if ((kind === "withdrawn") !== isByAuthor(thread, mail)) return [];
  return patchesOf(thread)
    .filter((patch) => whole || patchIndex === null || partNumber(patch) === patchIndex)
    .map((patch) => ({ kind, stage: "posted", quote, about: patch.messageId }));
}

/** Each commit of a pull request, once: by its patch where that is here, else by its line in the shortlog. */
function requested({ root, patches }: PostingThread): Sighting[] {
  const asPatches = patches.map((patch) => {
    const carried = patch.claims.find(({ kind }) => kind !== "cited");
    const about = carried?.about ?? patch.part?.appliedFrom ?? null;
    const claim = { ...naming(patch), about, diffHash: patch.part?.diffHash };
    return sighted(patch, { kind: "pull_request", stage: "pull_request", ...claim });
  });
  const listed = root.claims.filter(
    ({ kind, title }) => kind === "pull_request" && !patches.some(({ subject }) => subject.title === title),
  );
  return [...asPatches, ...listed.map((claim) => sighted(root, claim))];
}

function pullSightings(thread: PostingThread): Sighting[] {
  const commits = requested(thread);
  const answers = thread.replies.flatMap(({ mail, patchIndex }) => {
    if (!mail.applied || (mail.applied.listed.length === 0 && patchIndex !== null)) return [];
    const { sentence, listed } = mail.applied;
    const stage = /\btorvalds\/linux\b/.test(sentence) ? "mainline" : "pull_request";
    const pulled = { kind: "pulled", stage, quote: sentence } as const;
    const hashOf = (title: string): string | null => listed.find((one) => isSameTitle(one.title, title))?.hash ?? null;
    return [
      { ...pulled, about: thread.root.messageId },
      ...commits.map((commit) => ({ ...commit, ...pulled, hash: hashOf(commit.title ?? "") })),
    ].map((claim) => sighted(mail, claim));
  });
  return [...commits, ...answers];
}

function trackedSightings(thread: PostingThread, tracked: Map<string, Tracked>): Sighting[] {
  return thread.patches.flatMap((patch): Sighting[] => {
    const status = tracked.get(patch.messageId);
    if (!status) return [];
    const when = { at: status.statedAt ?? new Date(patch.sentAt ?? 0), mailId: patch.messageId };
    const quote = `“${status.state}” in Patchwork`;
    if (status.state === "rejected")
      return [{ kind: "turned_down", stage: "posted", about: patch.messageId, quote, ...when }];
    const stage = status.state === "mainlined" ? "mainline" : "applied";
    const hash = /^[0-9a-f]{7,64}$/.test(status.commit ?? "") ? status.commit : null;
    return isAccepted(status.state) ? [{ kind: "patchwork", stage, ...naming(patch), hash, ...when }] : [];
  });
}

/** All that this mail shows. Give whole threads, with the mail that belongs to no posting too. */
export function sightingsInMail(
  mails: MailSummary[],
  threads: PostingThread[],
  tracked: Map<string, Tracked>,
): Sighting[] {
  const pulls = threads.filter(({ root }) => root.isPull);
  const inPulls = new Set(pulls.flatMap(partsOf));
  const answered = new Set(threads.flatMap(({ replies }) => replies.map(({ mail }) => mail)));
  const standalone = mails.flatMap((mail) => {
    const unthreaded = answered.has(mail) ? [] : (mail.applied?.listed ?? []);
    return [
      ...mail.claims.filter(({ kind }) => !inPulls.has(mail) || kind === "cited" || kind === "backport"),
      ...unthreaded.map(({ title, hash }): Claim => ({ kind: "applied", stage: "applied", title, hash })),
    ].map((claim) => sighted(mail, claim));
  });
  const inReplies = threads
    .filter(({ root }) => !root.isPull)
    .flatMap((thread) =>
      thread.replies.flatMap((reply) =>
        [...applications(thread, reply), ...refusals(thread, reply)].map((claim) => sighted(reply.mail, claim)),
      ),
    );
  return [
    ...standalone,
    ...pulls.flatMap(pullSightings),
    ...inReplies,
    ...threads.flatMap((thread) => trackedSightings(thread, tracked)),
  ];
}
