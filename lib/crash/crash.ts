export type Frame = {
  /** Without offset or compiler suffix; Rust names are demangled. */
  function: string;
  file?: string;
  line?: number;
  module?: string;
  /** Files of code inlined into this frame, innermost first, when the log gives no names for it. */
  inlinedFiles?: string[];
  inline: boolean;
  /** Sanitizer, panic, interrupt or other machinery that says nothing about the bug. */
  noise: boolean;
  /** True on the one frame that is blamed. The title names it, except in a stall, where it names the entry point. */
  blamed?: boolean;
};

export type StackKind = "crash" | "allocation" | "free" | "origin" | "race" | "lock" | "related";

/** Innermost frame first. */
export type Stack = { kind: StackKind; label: string; frames: Frame[] };

export type Crash = {
  title: string;
  altTitles: string[];
  /** Those of `altTitles` that syzbot gives to unrelated crashes too. They join its bugs, and never two of ours. */
  syzbotTitles: string[];
  /** A stable lower-case name such as "use-after-free" or "hung-task". */
  type: string;
  /** 0 to 100; a use-after-free write ranks far above a hung task. */
  impact: number;
  function: string | null;
  blameReason: string;
  /** The reliable function names from the blamed one down, without inline frames. */
  frames: string[];
  guiltyFile: string | null;
  stacks: Stack[];
  kernelVersion: string | null;
  architecture: string | null;
  taint: string | null;
  access: { kind: "read" | "write" | "free"; size: number | null } | null;
  slabCache: string | null;
  locks: string[];
  syscall: string | null;
  corrupted: boolean;
  /** Why it is corrupted, or what the log lacks, in words. */
  problems: string[];
  /** The crash's own lines, without console prefixes. */
  text: string;
  /** Where it starts in the log, from 1. */
  startLine: number;
};
