import type { KindNoise } from "./noise";

/** Where the function to blame is looked for. blame.ts explains each. */
export type BlameRule = "trace" | "stall" | "lock-site" | "first-stack" | "headline" | "handler" | "none";

export type Kind = {
  /** Matched against a line without its indentation. */
  headline: RegExp;
  /**
   * $1 to $9 are the headline's groups; {function}, {access} and {message} come from the rest of the report.
   * { in function} is left out when no function is known.
   */
  title: string;
  /** What syzbot calls such a crash, where that names no function and so lumps unrelated bugs together. */
  syzbotTitle?: string;
  /** The machine carries on, and fuzzers cause many, so these come after a log's other crashes. */
  minor?: boolean;
  /** Defaults to "trace". */
  blame?: BlameRule;
  noise?: KindNoise;
  /** Later headlines that the kernel prints for the same event. */
  sequel?: RegExp;
  /** "optional": whole without a trace. "proof": a common message that is a crash only with a trace. */
  trace?: "optional" | "proof";
  /** Other titles, chosen by the headline and the function at the program counter. */
  variants?: [RegExp, string, KindNoise?][];
};

/** The line with which each architecture's die() opens the register dump. */
export const DIE_LINE = /^(?:Oops|Internal error|[A-Za-z][^[]{0,120})[^[]{0,60}\[#\d+\]/;
