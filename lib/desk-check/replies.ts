import { wrap } from "@/lib/mail/wrap";
import { countOf } from "@/lib/text/count";
import type { GateResult } from "./judge";
import { COMMIT_MESSAGE, type Evidence, type GateName, isOfWholeSeries } from "./measurement";

export const REPLY_KINDS = ["return", "resend"] as const;
export type ReplyKind = (typeof REPLY_KINDS)[number];

export type ReplyFacts = {
  /** The gates that object and were not overruled. */
  objections: GateResult[];
  /** The sender's own. */
  findings: { patch: number | null; file: string | null; line: number | null; text: string }[];
  patchCount: number;
  /** The size gate's summary. */
  size: string;
  rfc: boolean;
  signature: string;
};

const EVIDENCE_CITED = 6;

const REQUESTS: Record<GateName, string> = {
  clones:
    "Some code is repeated with small changes. Could the copies share one routine? If a difference between them is intended, please say why.",
  "dead-code": "Some of the added code has no effect. Please remove it, or add it together with its first user.",
  casts: "Please drop these casts.",
  "message-diff": "The text and the diff disagree here. Please correct whichever is wrong.",
  size: "Smaller series, with at least a day between versions, are reviewed sooner.",
  uapi: "The series changes the userspace API, which we would have to keep for good. It would help to settle that part first.",
  tests: "",
  "hidden-text": "These lines hold characters that a reader cannot see. Please remove them, or write them as escapes.",
};

function cite(evidence: Evidence, patchCount: number): string {
  const { patch, file, line, message } = evidence;
  const inPatch = patch !== null && patchCount > 1 ? `patch ${patch}, ` : "";
  const place = file === COMMIT_MESSAGE ? `${file}, line ${line}` : `${file}:${line}`;
  return wrap(isOfWholeSeries(evidence) ? message : `${inPatch}${place}: ${message}`, " - ", "   ");
}

function objection({ name, evidence }: GateResult, patchCount: number): string {
  const cited = evidence.slice(0, EVIDENCE_CITED).map((item) => cite(item, patchCount));
  const more = evidence.length - cited.length;
  return [wrap(REQUESTS[name]), "", ...cited, ...(more > 0 ? [` - and ${countOf(more, "more place")}`] : [])].join(
    "\n",
  );
}

function returnParagraphs({ objections, findings, patchCount }: ReplyFacts): string[] {
  const own = findings.map(({ patch, file, line, text }) => {
    const place = [patch && patchCount > 1 && `patch ${patch}`, file && (line ? `${file}:${line}` : file)].filter(
      Boolean,
    );
    return wrap(place.length > 0 ? `${place.join(", ")}: ${text}` : text, " - ", "   ");
  });
  if (objections.length === 0) {
    const request = `Thank you for sending this. I would like to ask for a new version${own.length > 0 ? " that deals with the points below" : ""} before I review it in depth.`;
    return [wrap(request), ...own];
  }
  const gravestFirst = objections.toSorted((a, b) => Number(b.status === "fail") - Number(a.status === "fail"));
  return [
    wrap(
      "Thank you for sending this. Before reviewing it in depth I ran our mechanical checks, and I would like to ask for a new version that deals with the points below.",
    ),
    ...gravestFirst.map((gate) => objection(gate, patchCount)),
    wrap(
      "If any of these is mistaken, please tell me. You can run the same checks with `oopsdesk check` before you send. They do not cover design, security or conformance to a specification, so the review may raise more.",
    ),
    ...(own.length > 0 ? ["From my own reading so far:", ...own] : []),
  ];
}

function resendParagraphs({ objections, patchCount, size, rfc }: ReplyFacts): string[] {
  const request = rfc
    ? "Could you resend it as smaller series that can each be reviewed alone, starting with the part that the rest depends on?"
    : "Could you resend it as an RFC, so that we can agree on the approach first, or as smaller series that can each be reviewed and merged alone?";
  return [
    wrap(`Thank you for sending this. I cannot give it a careful review in its present form: ${size}`),
    wrap(request),
    ...objections.filter(({ name }) => name === "uapi").map((gate) => objection(gate, patchCount)),
    wrap("This says nothing about the merit of the work, which I have not reviewed yet."),
  ];
}

/** The body of a reply, wrapped as the kernel's lists expect. */
export function replyBody(kind: ReplyKind, facts: ReplyFacts): string {
  const paragraphs = kind === "return" ? returnParagraphs(facts) : resendParagraphs(facts);
  return `${["Hi,", ...paragraphs, `Thanks,\n${facts.signature}`].join("\n\n")}\n`;
}
