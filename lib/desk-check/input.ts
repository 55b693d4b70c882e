import type { FileDiff } from "@/lib/series/diff";
import { readTrailers } from "@/lib/series/trailers";

export type GatePatch = {
  /** Its place in the posting, from 1. */
  index: number;
  /** The title, a blank line and the body, as git would commit them, with every tag's line left empty. */
  message: string;
  files: FileDiff[];
};

/** All that a gate can see. It has no place for an author, a tag or a mail header. */
export type GateInput = {
  patches: GatePatch[];
  /** False when announced patches are missing: they could hold any use or definition. */
  complete: boolean;
  /** Whole files from a kernel tree as they were before the series, by path. */
  baseFiles: ReadonlyMap<string, string>;
};

export type CheckablePosting = {
  complete: boolean;
  patches: { index: number; title: string; commitMessage: string; files: FileDiff[] }[];
};

const UNLISTED_TAG = /^\s*(?:[a-z]+(?:-[a-z]+)+|from|author):\s|^\W*(?:generated|written|assisted) (?:by|with)\b/i;

/** Lines are emptied, not dropped, so that evidence can cite the message's own line numbers. */
function withoutTags(message: string): string {
  const isTag = (line: string): boolean => UNLISTED_TAG.test(line) || readTrailers(line).length > 0;
  const lines = message.split("\n").map((line) => (isTag(line) ? "" : line));
  return lines.join("\n").trimEnd();
}

export function gateInputOf(posting: CheckablePosting): GateInput {
  return {
    patches: posting.patches.map(({ index, title, commitMessage, files }) => ({
      index,
      message: `${title}\n\n${withoutTags(commitMessage)}`,
      files,
    })),
    complete: posting.complete,
    baseFiles: new Map(),
  };
}
