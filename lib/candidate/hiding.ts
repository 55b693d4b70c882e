import type { Frame, Stack } from "@/lib/crash/crash";
import type { DiffLine, FileDiff } from "@/lib/series/diff";
import { type Change, changesIn, touchesFrame } from "./stack-contact";

export type CrashShape = { type: string; stacks: Stack[] };

export type HidingWarning = {
  rule: "removes-assertion" | "early-return" | "removes-free" | "silences-checker";
  file: string;
  line: number;
  message: string;
};

const ASSERTION =
  /\b(?:\w+_)?(?:WARN(?:_ON)?(?:_ONCE|_RATELIMIT)?|BUG(?:_ON)?(?:_PAGE|_FOLIO)?|ASSERT(?:_RTNL)?|assert|panic|lockdep_assert_\w+|might_sleep)\s*\(/g;
const EARLY_EXIT = /\b(?:return|goto|continue|break)\b/;
const FREE = /\b(?:k?v?free(?:_skb|_rcu|_sensitive)?|kmem_cache_free|consume_skb)\s*\(/g;
const SILENCER =
  /\b(?:__no_sanitize_\w+|no_sanitize\w*|__no_kcsan|kasan_disable_current|kmsan_unpoison_memory|kmemleak_ignore|lockdep_off|(?:KASAN|KMSAN|KCSAN|UBSAN)_SANITIZE\S*\s*:?=\s*n)\b/g;
/** Calls that change who owns an object or who may run, which is what a real fix of a use-after-free does. */
const LIFETIME_CALL =
  /\b(?:\w*_)?(?:(?:un|try)?lock|(?:try)?get|put|hold|refcount|kref|cancel|flush|sync|synchronize|rcu|list_del|wait)(?:_\w*)?\s*\(/g;
const CALL =
  /\b(?!(?:if|for|while|switch|return|sizeof|likely|unlikely|pr_\w+|printk\w*|\w+_(?:dbg|debug|info|warn|err)(?:_\w+)?)\b)[a-z_]\w*\s*\(/g;

/** The code on some lines, without comments and strings. */
function codeOf(changes: Change[], kind: DiffLine["kind"]): string {
  return changes
    .flatMap(({ lines }) => lines.filter((line) => line.kind === kind).map(({ text }) => text.slice(0, 500)))
    .map((text) => text.replace(/"(?:[^"\\]|\\.)*"|\/\*.*?(?:\*\/|$)|\/\/.*|^\s*\*(?:\s.*|\/|$)/g, ""))
    .join("\n");
}

/** How many more matches the changes add than they remove, so that moved code counts as nothing. */
function netAdded(changes: Change[], pattern: RegExp): number {
  const count = (kind: DiffLine["kind"]): number => codeOf(changes, kind).match(new RegExp(pattern, "g"))?.length ?? 0;
  return count("added") - count("removed");
}

/** The blamed function, with the code above it that faulted and the functions that it was inlined into. */
function crashSite(stacks: Stack[]): Frame[] {
  return stacks.flatMap(({ kind, frames }) => {
    if (kind !== "crash") return [];
    const blamed = frames.findIndex((frame) => frame.blamed);
    const from = blamed >= 0 ? blamed : frames.findIndex(({ noise }) => !noise);
    const end = frames.findIndex((frame, index) => index >= from && !frame.inline);
    return frames.slice(0, end < 0 ? undefined : end + 1).filter(({ noise }) => !noise);
  });
}

function warning(rule: HidingWarning["rule"], change: Change | undefined, message: string): HidingWarning[] {
  return change ? [{ rule, file: change.path, line: change.line, message }] : [];
}

/** Nothing new is called: the check is deleted, or turned into a plain test or a log line. */
function removedAssertion(changes: Change[]): HidingWarning[] {
  if (netAdded(changes, ASSERTION) >= 0 || netAdded(changes, CALL) > 0) return [];
  const change = changes.find((one) => netAdded([one], ASSERTION) < 0);
  const name =
    change &&
    codeOf([change], "removed")
      .match(ASSERTION)?.[0]
      .replace(/\s*\($/, "");
  return warning(
    "removes-assertion",
    change,
    `It removes a ${name}() and little else, so the bad state may still arise, unreported.`,
  );
}

function earlyReturn(changes: Change[], stacks: Stack[]): HidingWarning[] {
  const site = crashSite(stacks);
  const atSite = (change: Change): boolean => site.some((frame) => touchesFrame(change, frame));
  const freeing = stacks.flatMap(({ kind, frames }) => (kind === "free" ? frames.filter(({ noise }) => !noise) : []));
  const changesFree = changes.some((change) => !atSite(change) && freeing.some((frame) => touchesFrame(change, frame)));
  // An exit has to unlock and put what is held, so only moving those calls, or adding others, changes a lifetime.
  const added = codeOf(changes, "added").match(LIFETIME_CALL) ?? [];
  const changesLifetime =
    added.some((call) => !/unlock|put/.test(call)) || codeOf(changes, "removed").match(LIFETIME_CALL);
  if (changesFree || changesLifetime) return [];
  const change = changes.find((one) => atSite(one) && netAdded([one], EARLY_EXIT) > 0);
  const where = change?.function ? `in ${change.function}()` : "where the freed memory is used";
  const message = `It adds an early exit ${where}, but leaves the object's lifetime alone, so the dangling pointer may remain.`;
  return warning("early-return", change, message);
}

function removedFree(changes: Change[]): HidingWarning[] {
  if (codeOf(changes, "added").trim()) return [];
  const change = changes.find((one) => netAdded([one], FREE) < 0);
  return warning("removes-free", change, "It only removes a free, which may turn the crash into a memory leak.");
}

function silencedChecker(changes: Change[]): HidingWarning[] {
  if (netAdded(changes, SILENCER) <= 0) return [];
  const change = changes.find((one) => netAdded([one], SILENCER) > 0);
  return warning("silences-checker", change, "It switches off a checker that reports such crashes.");
}

/** Signs that a patch hides a crash and leaves its cause. They are reasons to look: some real fixes have them too. */
export function hidingWarnings(files: FileDiff[], crashes: CrashShape[]): HidingWarning[] {
  const changes = changesIn(files);
  const stacks = crashes.flatMap((crash) => (crash.type === "use-after-free" ? crash.stacks : []));
  const lifetime = stacks.length > 0 ? [...earlyReturn(changes, stacks), ...removedFree(changes)] : [];
  return [...removedAssertion(changes), ...lifetime, ...silencedChecker(changes)];
}
