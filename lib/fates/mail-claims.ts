import { isBot } from "@/lib/mail/bots";
import type { MailMessage } from "@/lib/mail/message";
import type { Patch } from "@/lib/series/patch";
import type { Subject } from "@/lib/series/subject";
import { trailerValues } from "@/lib/series/trailers";
import { appliedFrom, upstreamHash } from "./commit-text";
import { isSameAuthor } from "./likeness";
import type { Claim } from "./sighting";

// What one mail says by itself about changes, wherever they were posted.

type Mail = Pick<MailMessage, "messageId" | "from" | "subject" | "body">;

/** One entry of a list of applied patches. `part` is its number in the posting that the mail answers. */
export type ListedCommit = { part: number | null; title: string; hash: string | null };

const CITATION = /\b([0-9a-f]{8,40})\s{1,20}\(\s?["“']([^\0]{8,250}?)["”']\s?\)/g;
const MAX_CITATIONS = 50;
/** These robots apply whatever is posted to branches of their own, and then cite those commits. */
const TEST_BRANCH = /intel-lab-lkp|0day-ci|ci\.syzbot\.org/;
const STABLE_SERIES = /^(?:v|linux-|stable\W?)?(\d+\.\d+)(?:\.[yx\d]+)?(?:-stable)?$/;
const LISTED = /^ {0,4}(?:- )?(?:\[([^\]\n]{0,60})\] |(?<=- ))(\S.*)\n(?:(?!\s*(?:- |\[)|.*[0-9a-f]{12})(.+)\n)?(.*)/gm;
const LISTED_HASH = /^\s+(?:commit:? |https?:\/\/\S+[/=])([0-9a-f]{8,40})\s*$/;

/** `1a2b3c4d5e6f ("title")`, in a Fixes: line or in prose. */
export function readCitations(mail: Mail, ownWords: string): Claim[] {
  if (TEST_BRANCH.test(mail.body) || (isBot(mail.from) && mail.from.address.startsWith("sashiko"))) return [];
  const titles = new Map<string, string>();
  for (const [, hash = "", title = ""] of ownWords.matchAll(CITATION)) {
    if (titles.size < MAX_CITATIONS && !title.startsWith("[PATCH")) titles.set(hash, title.replace(/\s+/g, " "));
  }
  return [...titles].map(([hash, title]) => ({ kind: "cited", stage: "applied", hash, title }));
}

/** The lists that b4 and Patchwork's bot put under "Applied". */
export function readCommitList(ownWords: string): ListedCommit[] {
  const pattern = new RegExp(LISTED);
  const commits: ListedCommit[] = [];
  for (let found = pattern.exec(`${ownWords}\n`); found; found = pattern.exec(`${ownWords}\n`)) {
    const [, prefix = "", title = "", wrapped, below = ""] = found;
    const part = /(\d+)\/\d+/.exec(prefix)?.[1];
    const hash = LISTED_HASH.exec(below)?.[1] ?? null;
    const whole = hash && wrapped ? `${title} ${wrapped.trim()}` : title;
    // Patchwork's bot also lists the patches that it did not find.
    const isTaken = hash || (part && !/no matching commit/.test(`${wrapped} ${below}`));
    if (isTaken) commits.push({ part: part ? Number(part) : null, title: whole.slice(0, 300), hash });
    pattern.lastIndex = found.index + 1;
  }
  return commits;
}

function stableSeriesIn(labels: string[]): string | null {
  return labels.map((label) => STABLE_SERIES.exec(label)?.[1]).find(Boolean) ?? null;
}

/** A patch that is a copy of another: a backport, or someone else's work that its sender passes on. */
export function readCarriedPatch(mail: Mail, subject: Subject, patch: Patch): Claim[] {
  const author = { authorName: patch.author.name, authorAddress: patch.author.address };
  const named = { ...author, title: patch.title, diffHash: patch.diffHash, about: appliedFrom(patch.trailers) };
  const upstream = upstreamHash(patch.commitMessage);
  if (upstream) {
    // Anyone may propose a backport. Only the stable team's review round shows that a branch takes it.
    const isQueued = /^\S+-stable review patch\./m.test(mail.body);
    const place = stableSeriesIn(subject.labels);
    return [{ kind: "backport", stage: isQueued ? "stable" : "mainline", ...named, upstreamHash: upstream, place }];
  }
  if (isSameAuthor(author, { authorName: mail.from.name, authorAddress: mail.from.address }) !== false) return [];
  const signedLast = trailerValues(patch.trailers, "Signed-off-by").at(-1)?.toLowerCase().includes(mail.from.address);
  const isFromTree = named.about && signedLast && !subject.rfc && (subject.version ?? 1) === 1;
  return [
    isFromTree ? { kind: "forwarded", stage: "applied", ...named } : { kind: "repost", stage: "posted", ...named },
  ];
}

/** The notices that tip-bot, the stable team and the mm tree send for each patch. They need no thread. */
export function readTreeNotice(mail: Mail, subject: Subject): Claim[] {
  if (subject.isReply) return [];
  const { body } = mail;
  const tip =
    /^The following commit has been merged into the (\S+) branch of (\w+):\s+Commit-ID:\s+([0-9a-f]{40})/.exec(
      body.trimStart(),
    );
  if (tip)
    return [{ kind: "applied", stage: "applied", title: subject.title, hash: tip[3], place: `${tip[2]} ${tip[1]}` }];
  const [, title, place] = /^Patch "(.+)" has been added to the (\d+\.\d+)-stable tree/.exec(subject.title) ?? [];
  if (title) return [{ kind: "backport", stage: "stable", title, place, upstreamHash: upstreamHash(body) }];
  if (/^FAILED: patch ".*failed to apply to .*-stable tree/.test(mail.subject)) {
    const [, hash, original] =
      /^>?From ([0-9a-f]{40}) [\s\S]{0,400}?^Subject: (?:\[.*?\] )?(.+(?:\n .+)*)/m.exec(body) ?? [];
    return original
      ? [{ kind: "backport", stage: "mainline", title: original.replace("\n", ""), upstreamHash: hash }]
      : [];
  }
  const [, taken, tree] =
    /^The patch titled\s+Subject: (.+)\nhas been added to the -mm (\S+)/.exec(body.trimStart()) ?? [];
  return taken ? [{ kind: "applied", stage: "applied", title: taken, place: tree }] : [];
}
