export type CommitRef = { hash?: string; title?: string; date?: Date };

/** "posted" means only that a patch was mailed; the others say that the commit is the fix. */
export type FixBasis = "posted" | "merged" | "command" | "dashboard";

export type CauseBasis = "bisection" | "fixes-tag" | "reported";

/** What a source says about a bug. Rows are only added: "unfix", "undup" and "reopened" withdraw earlier ones. */
export type Claim =
  | { kind: "fix"; commit: CommitRef; basis: FixBasis }
  | { kind: "unfix" }
  /** A bisection's guess at the fix. Shown, but never closes or merges. */
  | { kind: "fix_bisection"; commit: CommitRef }
  | { kind: "cause"; commit: CommitRef; basis: CauseBasis }
  /** `title` is the other bug's, with its " (2)" if it has one. */
  | { kind: "dup"; title: string }
  | { kind: "undup" }
  | { kind: "closed"; reason: "invalid" | "obsolete" | "duplicate" | "fixed" }
  | { kind: "reopened" }
  | { kind: "subsystems"; subsystems: string[] };

export type EvidenceRecord = Claim & {
  /** The format or service, such as "jsonl" or "syzbot-mail". */
  source: string;
  statedAt?: Date;
  author?: string;
  url?: string;
};

export type ReproducerRecord = {
  language: "c" | "syz";
  text?: string;
  url?: string;
  options?: string;
  kernelRepository?: string;
  kernelCommit?: string;
  configText?: string;
  configUrl?: string;
  foundAt?: Date;
  obsolete?: boolean;
};

export type LogRecord = {
  bytes: Uint8Array;
  /** It is a report in words; see `descriptionLog`. */
  isDescription?: boolean;
  /** When it crashed, if known. */
  date?: Date;
  kernelRepository?: string;
  kernelCommit?: string;
  configUrl?: string;
  url?: string;
};

/** Everything that one item of any source says about one bug. All sources are stored through this shape. */
export type BugRecord = {
  /**
   * The first is the one shown; for syzbot that is the extid. One that `isCurrent` replaces it, as when a bug leaves
   * moderation. Records that share any id are one bug.
   */
  outsideIds?: { source: "syzbot" | "other"; id: string; isCurrent?: boolean }[];
  /** As the source writes it, " (2)" included. Without one, the parser's title is used. */
  title?: string;
  /** True when the title only comes from a reply's subject, so that a real one should replace it. */
  titleIsProvisional?: boolean;
  altTitles?: string[];
  firstSeenAt?: Date;
  lastSeenAt?: Date;
  /** With an outside id or a title, each log is one report of this bug. Without, each crash in it is placed by title. */
  logs?: LogRecord[];
  evidence?: EvidenceRecord[];
  reproducers?: ReproducerRecord[];
  /** The mail and tickets by which a patch may name its reports; see lib/mail/links.ts. */
  links?: string[];
};
