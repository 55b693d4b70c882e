import { storable } from "@/lib/text/decode";

export type Subject = {
  /** Without "Re:" and the bracketed prefixes. */
  title: string;
  isReply: boolean;
  /** The prefix says PATCH or RFC, or has a version or a part number. */
  isPatch: boolean;
  version: number | null;
  /** 0 is the cover letter. */
  part: number | null;
  total: number | null;
  rfc: boolean;
  resend: boolean;
  /** The other words of the prefix, such as a target tree: "net-next", "6.1.y". */
  labels: string[];
};

const REPLY = /^(?:re|aw|sv|vs|antw|odp|fwd?|wg|回复|回覆|答复|转发)\s*(?:\[\d+\]|\^\d+)?\s*[:：]\s*/i;
const BRACKETS = /^\[([^[\]]*)\]:?\s*/;
/** Not "6.1/6.6", which names two kernels. */
const PART = /(?<![\d.])(\d{1,4})\s*(?:\/|\sof\s)\s*(\d{1,4})(?![\d.])/;
/** Not the kernel "v6.12", nor the project "v4l-utils". */
const VERSION = /(?<=^|[\s,_/(-]|patch|rfc)v\.?\s?(\d{1,3})(?!\.?\d|l2?\b)/i;

export function parseSubject(subject: string): Subject {
  let title = storable(subject.slice(0, 1000)).trim();
  let isReply = false;
  let prefix = "";
  for (let found = true; found; ) {
    const reply = REPLY.exec(title);
    const brackets = BRACKETS.exec(title);
    isReply ||= reply !== null;
    prefix += brackets ? ` ${brackets[1]}` : "";
    title = title.slice((reply ?? brackets)?.[0].length ?? 0);
    found = reply !== null || brackets !== null;
  }
  const part = PART.exec(prefix);
  const version = VERSION.exec(prefix);
  const words = prefix
    .replace(new RegExp(PART, "g"), " ")
    .replace(new RegExp(VERSION, "gi"), " ")
    .split(/[\s,()]+/)
    .map((word) => word.replace(/^patch(?:set|es)?|^[-_/]+|[-_/]+$/gi, "").replace(/^[-_/]/, ""))
    .filter((word) => word && !/^(?:rfc|resend|repost)$/i.test(word));
  const rfc = /\brfc/i.test(prefix);
  return {
    title,
    isReply,
    isPatch: /patch/i.test(prefix) || rfc || part !== null || version !== null,
    version: version ? Number(version[1]) : null,
    part: part ? Number(part[1]) : null,
    total: part ? Number(part[2]) : null,
    rfc,
    resend: /\b(?:resend|resent|repost)\b/i.test(prefix),
    labels: [...new Set(words)],
  };
}
