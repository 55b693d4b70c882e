import { type ListedCommit, readCommitList } from "@/lib/fates/mail-claims";
import { isBot } from "@/lib/mail/bots";
import type { MailMessage } from "@/lib/mail/message";
import { unquotedText } from "@/lib/mail/quotes";

export type AppliedNotice = {
  /** The words that say so, to show as the reason. */
  sentence: string;
  /** Only some of the patches were taken. */
  partly: boolean;
  /** The commits that it lists, as b4 and Patchwork's bot do. */
  listed: ListedCommit[];
};

const TAKEN = "(?:applied|queued|merged|pushed|picked(?: \\w+)? up)";
const COURTESY = "(?:(?:many )?thanks|thank you|thx|ok(?:ay)?|great|good|nice|looks good|lgtm|anyway|so|and|but|j?fyi)";
const WORK = "(?:patch(?:\\(es\\)|es|set| set| series)?|series|set|fix(?:es)?|change|one|lot)";
const THIS_WORK = `(?:(?:all|both|this|these|it|they)|(?:(?:the|this|these|your|all|both|whole|entire|\\d+) ){0,2}${WORK}(?: [-\\d,/ &]+(?:and \\d+)?)?)`;
const DESTINATION = "(?:to|into|in|for|on|as|with|after|now|manually|thanks|it|them|this|these|both|all|up|out)\\b";

/** Each is tried on the start of a clause. */
const ANNOUNCEMENTS = [
  `(?:now |also |all |(?:acked|reviewed) and ){0,2}${TAKEN}(?:$| ?[-:(\\d"]| v\\d| ${DESTINATION}| (?:the )?(?:whole |entire )?${WORK}(?:$| \\d| ${DESTINATION}))`,
  `${THIS_WORK} (?:(?:is|are|was|were|has|have|now|been|all|both) ){0,3}${TAKEN}(?:$| ?[-:(]| (?:to|into|in|for|now|thanks|by)\\b)`,
  `(?:i|we)(?:'ve| have)? (?:(?:now|just|also|already|gone ahead and) )?(?:${TAKEN}|added|taken|pulled) .{0,60}\\b(?:to|into|in|for) .{0,40}(?:-next|next\\b|fixes|for-|\\.git|\\btree|\\bbranch|\\bqueue|\\bv?\\d\\.\\d|mm-)`,
  `(?:i|we)(?:'ve| have) (?:now |just )?(?:applied|queued|merged|picked up) (?:${THIS_WORK}$|(?:the )?\\w+ patches)`,
  "added(?:$| thanks)",
  `${THIS_WORK} (?:is|are|has been|have been) (?:now |already )?in (?:the |my |\\S+'s )?(?:mainline|linux-next|mm-(?:un)?stable|\\S+-next)\\b`,
  "(?:also )?pulled(?:$| (?:in|into|to|for|and pushed|thanks)\\b)",
  "(?:added|pulled|taken) (?:in)?to \\S*(?:/|-next|-fixes|\\.git)",
  "(?:the following commit )?has been (?:applied|merged) (?:in)?to ",
  "(?:your|the) (?:patch|pull request) .{0,200}(?:has been|was) (?:added|applied|merged) (?:in)?to ",
].map((pattern) => new RegExp(`^(?:${COURTESY} )*${pattern}`, "i"));

/** Testers apply patches too, and so do plans and conditions. */
const NOT_A_MERGE =
  /\?|\b(?:if|unless|once|when|until|hoping|locally|cleanly|on top of (?:my|today|v?\d)|tested|to test|for testing|still|fails?|my (?:local|test))\b/i;
const PARTLY =
  /\b(?:subset|except|the first|the last|the rest|remaining|only)\b|\b(?:applied|patch(?:es)?) #?\d+(?:$|[-/, ])/i;
/** Talk about code uses the same verbs: "it is applied to every packet". */
const ABOUT_CODE =
  /\b(?:applied|queued|merged|pushed) (?:to|into|in|for) (?:an?|every|each|any|all|both|later|other|this|that|these|those)\b/i;
const ABOUT_TREES = /\b(?:branch(?:es)?|trees?|cycle|release|window|thanks)\b/i;
/** Authors add checks and push packets, so these verbs need a word about patches or trees beside them. */
const PLAIN_VERB = /\b(?:applied|queued|merged|picked|pulled)\b/i;
const ABOUT_PATCHES =
  /\b(?:branch|tree|thank|thx|patch|series|master|testing|fixes|out\b|for-|mm-|linux-|mainline)|next\b|\.git|\w\/\w|\d\.\d|^pushed\W*$/i;
/** A sentence ends at its stop, or where a line opens with one of these verbs. */
const SENTENCE_BREAK = /(?<=[.!?])\s|\n(?= *(?:Applied|Queued|Merged|Pushed)\b)/;
const GREETING = /^(?:hi|hello|hey|dear)\b.{0,40}\n/i;
const MERGE_BOT = /patchwork|tip-bot|pr-tracker/;
/** A merge is announced at the top or the bottom, not in the middle of an essay. */
const PARAGRAPHS_READ = 5;

function announces(sentence: string): boolean {
  if (sentence.endsWith("?") || (ABOUT_CODE.test(sentence) && !ABOUT_TREES.test(sentence))) return false;
  if (!PLAIN_VERB.test(sentence) && !ABOUT_PATCHES.test(sentence)) return false;
  const clauses = sentence
    .replace(/(?<=https?:\S+)\?/g, "")
    .replace(/[.!]+$/, "")
    .split(/[,;] | - /);
  const hedged = clauses.findIndex((clause) => NOT_A_MERGE.test(clause));
  const announced = clauses.findIndex(
    (clause) => /^Applied\b/.test(clause) || ANNOUNCEMENTS.some((pattern) => pattern.test(clause.trim())),
  );
  return announced >= 0 && (hedged < 0 || hedged > announced);
}

/** A maintainer applies their own patches too. Any other author who "pushed" or "added" something speaks of a draft. */
export function holdsFromAuthor({ sentence, listed }: AppliedNotice): boolean {
  return listed.length > 0 || PLAIN_VERB.test(sentence) || /next\b|fixes\b|\bfor-|mainline|mm-/.test(sentence);
}

/** Whether a reply says that the work was taken into a tree. */
export function readAppliedNotice(message: Pick<MailMessage, "from" | "subject" | "body">): AppliedNotice | null {
  if (isBot(message.from) && !MERGE_BOT.test(message.from.address)) return null;
  const ownWords = unquotedText(message.body);
  const paragraphs = ownWords.split(/\n\s*\n/);
  const sentence = [
    ...paragraphs.slice(0, PARAGRAPHS_READ),
    ...paragraphs.slice(PARAGRAPHS_READ).slice(-PARAGRAPHS_READ),
  ]
    .flatMap((paragraph) => paragraph.slice(0, 1000).replace(GREETING, "").split(SENTENCE_BREAK))
    .map((words) => words.replaceAll("’", "'").replace(/\s+/g, " ").trim())
    .find(announces);
  const listed = readCommitList(ownWords);
  // b4's thank-you may be in any words, but its list of commits is always the same.
  const said = sentence ?? listed.flatMap(({ title, hash }) => (hash ? [`${hash.slice(0, 12)} ${title}`] : []))[0];
  if (!said) return null;
  return { sentence: said.slice(0, 200), partly: /\(subset\)/i.test(message.subject) || PARTLY.test(said), listed };
}
