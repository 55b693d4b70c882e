import type { StackKind } from "@/lib/crash/crash";
import { crashTypeInfo } from "@/lib/crash/crash-types";
import { countOf } from "@/lib/text/count";
import { DAY_MS } from "@/lib/text/dates";
import { sharedRareFunctions } from "./align";
import { familyOf, MEMORY_FAMILIES } from "./crash-family";
import { baseTitle } from "./crash-terms";
import { frameRarity } from "./profile";
import { type CrashFacts, type Sighting, signalFrames } from "./specimen";

/** One fact about a pair, in words. It speaks for their being one bug, or against. */
export type Reason = { supports: boolean; text: string };

const CLOSE_DAYS = 60;
const FAR_DAYS = 365;
const NAMES_SHOWN = 3;
/** In fewer than one training report in thirty: specific enough to name as the place of an allocation or free. */
const SPECIFIC = -Math.log(1 / 30);
/** Caches and locks that say nothing about the object. */
const GENERIC_CACHE = /^kmalloc-/;
const GENERIC_LOCK = /^rcu_|^\(wq_completion\)events/;

export const inFavour = (text: string): Reason => ({ supports: true, text });
export const against = (text: string): Reason => ({ supports: false, text });

export function listed(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return `${names.slice(0, NAMES_SHOWN).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

/** The first function that is more than a wrapper round the allocator. */
function siteOf(crash: CrashFacts, kind: StackKind): string | undefined {
  return signalFrames(crash, kind).find((frame) => !frame.inline && frameRarity(frame.function) > SPECIFIC)?.function;
}

function objectReasons(a: CrashFacts, b: CrashFacts): Reason[] {
  const sites: [StackKind, string, string][] = [
    ["free", "freed", "frees"],
    ["allocation", "allocated", "allocates"],
    ["origin", "left uninitialised", "creates"],
  ];
  const crashesIn = (crash: CrashFacts, name: string | undefined): boolean =>
    signalFrames(crash, "crash").some((frame) => frame.function === name);
  const reasons = sites.flatMap(([kind, done, does]) => {
    const [ours, theirs] = [siteOf(a, kind), siteOf(b, kind)];
    if (ours && ours === theirs) return inFavour(`${done} in the same function, ${ours}`);
    const crossed = crashesIn(b, ours) ? ours : crashesIn(a, theirs) ? theirs : undefined;
    if (crossed) return inFavour(`one crashes under ${crossed}, which ${does} the other's object`);
    return ours && theirs ? against(`${done} in different functions, ${ours} and ${theirs}`) : [];
  });
  if (a.slabCache && a.slabCache === b.slabCache && !GENERIC_CACHE.test(a.slabCache)) {
    reasons.push(inFavour(`objects from the same cache, ${a.slabCache}`));
  }
  return reasons;
}

function placeReasons(a: CrashFacts, b: CrashFacts): Reason[] {
  const reasons: Reason[] = [];
  const rare = sharedRareFunctions(a, b);
  if (a.function && a.function === b.function) reasons.push(inFavour(`both crash in ${a.function}`));
  reasons.push(
    rare.length
      ? inFavour(`${countOf(rare.length, "rare frame")} shared: ${listed(rare)}`)
      : against("no rare frame shared"),
  );
  if (a.guiltyFile && b.guiltyFile) {
    const directory = a.guiltyFile.replace(/[^/]*$/, "");
    if (a.guiltyFile === b.guiltyFile) reasons.push(inFavour(`same guilty file, ${a.guiltyFile}`));
    else if (directory && b.guiltyFile.startsWith(directory)) reasons.push(inFavour(`both in ${directory}`));
    else reasons.push(against(`different guilty files, ${a.guiltyFile} and ${b.guiltyFile}`));
  }
  const locks = a.locks.filter((lock) => b.locks.includes(lock) && !GENERIC_LOCK.test(lock));
  if (locks.length) reasons.push(inFavour(`both involve the lock${locks.length > 1 ? "s" : ""} ${listed(locks)}`));
  if (a.syscall && a.syscall === b.syscall) reasons.push(inFavour(`same system call, ${a.syscall}`));
  return reasons;
}

function typeReasons(a: CrashFacts, b: CrashFacts): Reason[] {
  if (a.type === b.type) return [];
  const [one, other] = [familyOf(a.title), familyOf(b.title)];
  const types = `${crashTypeInfo(a.type).label} and ${crashTypeInfo(b.type).label}`.replace(/\b[A-Z][a-z]/g, (start) =>
    start.toLowerCase(),
  );
  const related = one === other || Math.max(one, other) < MEMORY_FAMILIES;
  return [related ? inFavour(`${types} often have one cause`) : against(`different kinds of crash, ${types}`)];
}

function timeReasons(a: Sighting, b: Sighting): Reason[] {
  const version = a.crash?.kernelVersion;
  if (!a.date || !b.date) {
    return version && version === b.crash?.kernelVersion ? [inFavour(`same kernel, ${version}`)] : [];
  }
  const days = Math.round(Math.abs(a.date.getTime() - b.date.getTime()) / DAY_MS);
  if (days === 0) return [inFavour("first seen within a day of each other")];
  if (days <= CLOSE_DAYS) return [inFavour(`first seen ${countOf(days, "day")} apart`)];
  const span =
    days < 2 * FAR_DAYS ? countOf(Math.round(days / 30.4), "month") : countOf(Math.round(days / 365), "year");
  return [against(`first seen ${span} apart`)];
}

function titleReasons(a: Sighting, b: Sighting): Reason[] {
  if (baseTitle(a.title) !== baseTitle(b.title)) return [];
  const recurs = a.title.replace(/ \(\d+\)$/, "") === b.title.replace(/ \(\d+\)$/, "") && a.title !== b.title;
  return [recurs ? against("the title came back, which often has a new cause") : inFavour("same title")];
}

/** What a person would check by eye, those in favour first. These are facts about the pair, not the model's terms. */
export function reasonsFor(a: Sighting, b: Sighting): Reason[] {
  const fromReports =
    a.crash && b.crash
      ? [...objectReasons(a.crash, b.crash), ...placeReasons(a.crash, b.crash), ...typeReasons(a.crash, b.crash)]
      : [
          against(
            `${a.crash || b.crash ? "one has no" : "neither has a"} readable report, so the stacks were not compared`,
          ),
        ];
  const reasons = [...titleReasons(a, b), ...fromReports, ...timeReasons(a, b)];
  return reasons.sort((one, other) => Number(other.supports) - Number(one.supports));
}
