import { appliedFrom } from "@/lib/fates/commit-text";
import { readCarriedPatch, readCitations, readTreeNotice } from "@/lib/fates/mail-claims";
import { isPullRequest, readShortlog } from "@/lib/fates/pull-request";
import { type RefusalNotice, readRefusal } from "@/lib/fates/refusal";
import type { Claim } from "@/lib/fates/sighting";
import { type MailAddress, readAddress } from "@/lib/mail/address";
import { isBot } from "@/lib/mail/bots";
import { readLinks } from "@/lib/mail/links";
import type { MailMessage } from "@/lib/mail/message";
import { countWords, unquotedText } from "@/lib/mail/quotes";
import { type RegzbotCommand, readRegzbot } from "@/lib/reports/regzbot";
import { storable } from "@/lib/text/decode";
import { type AppliedNotice, readAppliedNotice } from "./applied";
import { aiDisclosures } from "./disclosure";
import { type Patch, readPatch } from "./patch";
import { readSashikoFindings, type Severity } from "./sashiko";
import { parseSubject, type Subject } from "./subject";
import { readSyzbotIds } from "./syzbot-ids";
import { readTrailers, trailerValues } from "./trailers";
import { readVersionLinks } from "./version-links";

/** Raise it when a change here, or in a rule used here, should be applied to stored mail. */
export const MAIL_RULES_VERSION = 6;

/** What a cover letter or patch says about its posting. */
export type PartFacts = {
  author: MailAddress;
  diffHash: string | null;
  /** The mail that a maintainer's tool says it applied this patch from. */
  appliedFrom: string | null;
  insertions: number;
  deletions: number;
  paths: string[];
  changeId: string | null;
  versionLinks: string[];
  aiDisclosures: string[];
  syzbotIds: string[];
  /** The mail and tickets that it closes or links to. */
  links: string[];
  /** The addresses in the Reviewed-by and Acked-by tags that it carries. */
  reviewers: string[];
};

/** All that threading needs from a message: small, and plain JSON, so that text never has to stay in memory. */
export type MailSummary = {
  messageId: string;
  references: string[];
  from: MailAddress;
  isBot: boolean;
  placeholder: boolean;
  /** Milliseconds since 1970. */
  sentAt: number | null;
  subject: Subject;
  unquotedWords: number;
  /** Null unless it looks like a cover letter or a patch. */
  part: PartFacts | null;
  /** A pull request is the cover letter of whatever patches are sent under it. */
  isPull: boolean;
  /** What it says about changes, whatever thread it is in. */
  claims: Claim[];
  applied: AppliedNotice | null;
  refusal: RefusalNotice | null;
  /** It gives a Reviewed-by or Acked-by. */
  approves: boolean;
  regzbot: RegzbotCommand[];
  findings: { severity: Severity; preExisting: boolean }[];
};

/** Mailers wrap a long address onto the next line. */
const LINKING_TAG = /^[ \t]*(?:closes|link|buglink|bugzilla|fixes|resolves|reported-at):\s*(<?http\S+)/gim;
const APPROVAL = /^(?:Reviewed|Acked)-(?:and-tested-)?by$/;

function readPartFacts(message: MailMessage, subject: Subject, patch: Patch): PartFacts | null {
  const isCover = subject.part === 0;
  if (!isCover && patch.files.length === 0 && !message.placeholder) return null;
  const prose = isCover ? message.body : `${patch.commitMessage}\n${patch.notes}`;
  const trailers = readTrailers(prose);
  // b4 puts the change-id below the diff.
  const footer = readTrailers(message.body.slice(-2000).replace(/^[ +-].*/gm, ""));
  return {
    author: patch.author,
    diffHash: patch.files.length > 0 && !isCover ? patch.diffHash : null,
    appliedFrom: appliedFrom(patch.trailers),
    insertions: isCover ? 0 : patch.insertions,
    deletions: isCover ? 0 : patch.deletions,
    paths: isCover ? [] : patch.files.map(({ path }) => path),
    changeId: trailerValues([...footer, ...trailers], "Change-id")[0]?.slice(0, 200) ?? null,
    versionLinks: readVersionLinks(prose),
    aiDisclosures: aiDisclosures(trailers),
    syzbotIds: readSyzbotIds(prose, trailers),
    links: readLinks([...prose.matchAll(LINKING_TAG)].map(([, url]) => url).join("\n")),
    reviewers: patch.trailers.flatMap(({ name, value }) =>
      APPROVAL.test(name) ? (readAddress(value)?.address ?? []) : [],
    ),
  };
}

/**
 * A copy lets go of the body, which V8 keeps alive for as long as any substring of it. It also mends text that was
 * cut in the middle of a character, which Postgres would refuse.
 */
function detached(summary: MailSummary): MailSummary {
  return JSON.parse(JSON.stringify(summary, (_, value) => (typeof value === "string" ? storable(value) : value)));
}

/** As git format-patch writes one. With a command for syzbot it is a request to test, and not a posting. */
function isCommit({ subject, body }: MailMessage): boolean {
  return /^(?:Signed-off-by: .*|---)$/m.test(body) && !/^#syz\b/m.test(`${subject}\n${body}`);
}

/** A message's summary, and its patch if it counts as one. */
export function digest(message: MailMessage): { summary: MailSummary; patch: Patch | null } {
  const titled = parseSubject(message.subject);
  const isPull = !titled.isReply && !titled.part && isPullRequest(message.subject, message.body);
  const subject = isPull ? { ...titled, part: 0 } : titled;
  const notices = readTreeNotice(message, subject);
  // A diff in a reply is a suggestion, and a mail with no prefix that answers another is a reply, unless it is a commit.
  const mayBePart =
    isPull ||
    (!subject.isReply && notices.length === 0 && (subject.isPatch || !message.inReplyTo || isCommit(message)));
  const patch = mayBePart ? readPatch(message) : null;
  const part = patch && readPartFacts(message, subject, patch);
  const asPatch = part && subject.part !== 0 ? patch : null;
  const written = asPatch ? "" : unquotedText(message.body);
  const summary = detached({
    messageId: message.messageId,
    references: message.references,
    from: message.from,
    isBot: isBot(message.from),
    placeholder: message.placeholder === true,
    sentAt: message.date?.getTime() ?? null,
    subject,
    unquotedWords: countWords(written),
    part,
    isPull,
    claims: [
      ...notices,
      ...(isPull ? readShortlog(message.body) : []),
      ...(asPatch ? readCarriedPatch(message, subject, asPatch) : []),
      ...readCitations(message, asPatch ? `${asPatch.commitMessage}\n${asPatch.notes}` : written),
    ],
    applied: part ? null : readAppliedNotice(message),
    refusal: part || isBot(message.from) ? null : readRefusal(written),
    approves: !part && readTrailers(written).some(({ name }) => APPROVAL.test(name)),
    regzbot: readRegzbot(written),
    findings: readSashikoFindings(message).map(({ severity, preExisting }) => ({ severity, preExisting })),
  });
  return { summary, patch: asPatch };
}

export function summarise(message: MailMessage): MailSummary {
  return digest(message).summary;
}
