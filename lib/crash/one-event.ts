import { unique } from "@/lib/collections";
import type { Crash } from "./crash";

export type Found = { crash: Crash; head: string[]; hasCode: boolean; isMinor: boolean };

/**
 * People put a headline above its log, and syslogd prints it on every terminal. Such an echo has no frame, and its
 * first line is among the first lines of a crash that has.
 */
export function withoutEchoes(found: Found[]): Found[] {
  if (found.every(({ hasCode }) => hasCode)) return found;
  const headlines = new Set(found.flatMap(({ head, hasCode }) => (hasCode ? head : [])));
  return found.filter(({ head, hasCode }) => hasCode || !headlines.has(head[0] ?? ""));
}

function isFortify({ stacks }: Crash): boolean {
  return stacks[0]?.frames.some((frame) => /^_*fortify_(?:panic|report)$/.test(frame.function)) ?? false;
}

function isSameOverflow(warning: Crash, bug: Crash): boolean {
  return (
    warning.title.startsWith("WARNING") &&
    bug.title.startsWith("kernel BUG") &&
    warning.function === bug.function &&
    isFortify(warning)
  );
}

/** FORTIFY_SOURCE warns of an overflow and then stops at a BUG. A log may hold either half, so both titles stay. */
export function withOverflowsJoined(crashes: Crash[]): Crash[] {
  const joined: Crash[] = [];
  for (const crash of crashes) {
    const previous = joined.at(-1);
    if (!previous || !isSameOverflow(previous, crash)) joined.push(crash);
    else {
      previous.text += `\n${crash.text}`;
      if (!previous.corrupted) previous.altTitles = unique([...previous.altTitles, crash.title]);
    }
  }
  return joined;
}
