import type { Claim } from "./sighting";

/** `whole` is true when it speaks of the series, and not only of the patch that it answers. */
export type RefusalNotice = { kind: "dropped" | "withdrawn" | "turned_down"; quote: string; whole: boolean };

const WORK = "(?:(?:this|these|the|my|whole|entire) ){1,3}(?:patch(?:es|set| set| series)?|series|submission)";

/** Each is a whole clause. Writing off live work is worse than not knowing, so anything less plain is left unread. */
const NOTICES: [RefusalNotice["kind"] & Claim["kind"], RegExp][] = [
  [
    "withdrawn",
    new RegExp(`^(?:so |sorry )?(?:please |pls |kindly )(?:just )?(?:ignore|drop|disregard|discard) ${WORK}$`, "i"),
  ],
  [
    "withdrawn",
    new RegExp(`^(?:so )?(?:i|we)(?:'ll| will|'m| am)? (?:withdraw|abandon|retract)(?:ing)? (?:${WORK}|it|this)$`, "i"),
  ],
  ["withdrawn", /^self[- ]nac?k$/i],
  ["turned_down", /^(?:so )?nac?k(?: from me)?$|^Na(?:c?k|k+)ed-by: .*@|^pw-bot: (?:reject(?:ed)?)$/i],
  [
    "dropped",
    new RegExp(
      `^(?:i've |i have |now )?(?:unapplied|dropped)(?: (?:${WORK}|it|this|them))?(?: now| again)?(?: from (?:my|the|\\S+) ?(?:tree|queue|branch|\\S*next))$|^(?:now )?unapplied$`,
      "i",
    ),
  ],
];

/** Whether a reply ends a patch. `ownWords` is its unquoted text. */
export function readRefusal(ownWords: string): RefusalNotice | null {
  const sentences = ownWords.slice(0, 3000).split(/(?<=[.!?])\s|\n/);
  for (const sentence of sentences.map((words) => words.replaceAll("’", "'").trim())) {
    if (/\?|\b(?:if|unless|until)\b/i.test(sentence)) continue;
    const clauses = sentence.replace(/[.!]+$/, "").split(/[,;] /);
    const [kind] = NOTICES.find(([, pattern]) => clauses.some((clause) => pattern.test(clause))) ?? [];
    // An author who is about to send another version has not given up.
    if (
      kind === "withdrawn" &&
      /\bv\d|\bre-?(?:send|post|spin|submit)|\b(?:new|next|updated) (?:version|one)/i.test(ownWords)
    )
      return null;
    if (kind) return { kind, quote: sentence.slice(0, 200), whole: /series|patches|set\b/i.test(sentence) };
  }
  return null;
}
