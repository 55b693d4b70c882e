import { createHash } from "node:crypto";
import { classifyTitle } from "@/lib/crash/classify-title";
import type { Crash } from "@/lib/crash/crash";
import { cleanTitle } from "./title";

/** Fewer frames than this are shared by unrelated crashes. */
const TELLING_FRAMES = 3;
const TELLING_WORDS = 6;

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

/** Titles as keys. syzbot puts "upstream boot error: " before some, which a log of the same crash does not say. */
export function titleKeys(titles: string[]): string[] {
  const cleaned = titles.map(cleanTitle).filter(Boolean);
  return [...new Set(cleaned.flatMap((title) => [title, title.replace(/^\S+ (?:boot|test) error: /, "")]))];
}

/** syzkaller files all such crashes under one title each. Their own titles must not draw other crashes there. */
export const BIN_TITLES = { corrupted: "corrupted report", suppressed: "suppressed report" };

const OUTSIDE = "outside:";

/** Keys that only a bug with an outside id answers to. */
export function outsideKeys(titles: string[]): string[] {
  return titleKeys(titles).map((key) => OUTSIDE + key);
}

export function isOutsideKey(key: string): boolean {
  return key.startsWith(OUTSIDE);
}

/** Words are one bug with a crash whose very title they have, and with other words that have the same long title. */
function describedKeys({ title, text }: Crash): string[] {
  const { type, function: name } = classifyTitle(title);
  if (type !== "other" && name?.includes("_")) return titleKeys([title]);
  const isTelling = title.split(" ").length >= TELLING_WORDS;
  return [`described:${digest(isTelling ? title.toLowerCase() : `${title}\n${text}`)}`];
}

/**
 * What a report matches bugs by, best first: its titles. A damaged crash's title is not trusted, so it matches only
 * reports with the same title and stack, or the same text.
 */
export function matchKeysOf(crash: Crash | null, text: string, statedTitles: string[]): string[] {
  if (crash?.type === "described") return describedKeys(crash);
  const [stated = ""] = statedTitles;
  if (Object.values(BIN_TITLES).includes(stated)) return [stated];
  if (crash && !crash.corrupted) {
    const own = crash.altTitles.filter((title) => !crash.syzbotTitles.includes(title));
    return [...titleKeys([...statedTitles, crash.title, ...own]), ...outsideKeys(crash.syzbotTitles)];
  }
  if (statedTitles.length > 0) return titleKeys(statedTitles);
  const telling = crash && crash.frames.length >= TELLING_FRAMES;
  return [`damaged:${digest(telling ? [crash.title, ...crash.frames].join("\n") : text.replace(/\s+/g, " ").trim())}`];
}
