import { namedFiles, namedFunctions } from "./named-code";

export type OpenerKind = "report" | "unsure" | "other";

/** The start of a mail says what it is for. Logs and configurations follow. */
const READ_LENGTH = 6000;

const CALLED_A_BUG = /\[[^\]]*\b(?:bug|regression)\b[^\]]*\]|^(?:bug(?: report)?|regression)\s*[:-]/i;
const NOTICE =
  /\[(?:ann(?:ounce\w*)?|cfp|git pull|pull|[^\]]*topic)\]|^(?:announc|cfp\b|call for|pull.request|patch ["“]|failed: patch|patchwork|undeliver|automatic reply|out of office)|\bBUILD (?:SUCCESS|INCOMPLETE|REGRESSION)|manual merge|\b(?:monthly|weekly) .*report|has been added to/i;
/** As compilers and static checkers head their findings. */
export const DIAGNOSTIC =
  /\w\.(?:[chS]|rs|rst|o)\b.{0,80}?\b(?:warning|error|warn|sparse|note):|undefined reference|^coverity:|\bbuild (?:failure|warning|error)/i;
const KERNEL_TALK =
  /\b(?:kernel|linux|drivers?|modules?|dmesg|sockets?|ioctl|syscall|irq|interrupts?|mainline|commit|device.?tree|firmware|sysfs|netdev|skb)\b/gi;
/** Words that nobody puts in a subject but to report a bug. */
const GRAVE = new RegExp(
  `\\b(?:${[
    "bugs?|regress\\w+|crash\\w*|oops|panics?|splat|broken|breaks?|broke",
    "use.after.free|uaf|double.free|null.(?:ptr|pointer)|out.of.bounds?|oob|overflows?|underflows?|overruns?|uninit\\w*",
    "leak\\w*|dead.?locks?|races?|corrupt\\w*|vulnerab\\w+|hangs?|hung|stuck|stalls?|freez\\w+|lock.?ups?",
  ].join("|")})\\b`,
  "gi",
);
const SYMPTOM = new RegExp(
  `${GRAVE.source}|\\b(?:${[
    "time.?outs?|timed out|errno|returned -\\d+|e(?:inval|nobufs|nomem|busy|fault|timedout|nodev)|bad",
    "fail\\w*|errors?|warnings?|wrong(?:ly)?|incorrect\\w*|invalid|unexpected\\w*|spurious",
    "lost|los[es]s?|losing|drop(?:s|ped)|missing|duplicated?|out.of.order",
    "problems?|issues?|not work\\w*|(?:does|do|did)n.t work|no longer|stop(?:s|ped)|unable to|cannot|can.t|never",
  ].join("|")})\\b`,
  "gi",
);
const OBSERVED =
  /\b(?:reproduc\w+|bisect\w*|triggers?|observ\w+|noticed?|encounter\w*|(?:I|we) (?:have )?(?:found|see|get|hit|ran into)|found by|static analy\w+|expected|happens?|occurs?|workaround|after (?:upgrad|updat)\w+)\b|^\[ *\d+\.\d{3,}\]/gim;
const ASKING =
  /\b(?:questions?|how (?:to|do|can)|is (?:it|there)|support (?:for|of)|request|proposal|idea|rfc|advice|looking for|status|plans?|usage|documentation)\b|\?\s*$/i;

function kindsOf(pattern: RegExp, text: string): number {
  return new Set((text.match(pattern) ?? []).map((word) => word.toLowerCase().slice(0, 4))).size;
}

export const isCalledABug = (subject: string): boolean => CALLED_A_BUG.test(subject);

/** Whether a mail that opens a thread reports a bug. Spam is told by its having nothing to say about the kernel. */
export function judgeOpener(subject: string, body: string): OpenerKind {
  if (NOTICE.test(subject)) return "other";
  const text = body.slice(0, READ_LENGTH);
  const namesCode = namedFiles(`${subject}\n${text}`).length + namedFunctions(subject, text).length > 0;
  const talk = kindsOf(KERNEL_TALK, `${subject}\n${text}`);
  if (isCalledABug(subject) || DIAGNOSTIC.test(subject)) return namesCode || talk > 0 ? "report" : "unsure";
  if (talk + Number(namesCode) < 2) return namesCode && kindsOf(SYMPTOM, subject) > 0 ? "unsure" : "other";
  const score =
    3 * Math.min(1, kindsOf(SYMPTOM, subject)) +
    2 * Math.min(1, kindsOf(GRAVE, subject)) +
    Math.min(3, kindsOf(SYMPTOM, text)) +
    Math.min(2, kindsOf(OBSERVED, text)) +
    Number(namesCode) -
    3 * Number(ASKING.test(subject));
  return score >= 6 ? "report" : score >= 3 ? "unsure" : "other";
}
