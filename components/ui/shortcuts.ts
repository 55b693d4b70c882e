"use client";

import { useEffect, useRef } from "react";
import { tinykeys } from "tinykeys";
import { keepIfEarly, replayEarlyKeys } from "./early-keys";

/** `keys` is one key, such as "s" or "Shift+S", or a sequence, such as "g i". */
export type Shortcut = { keys: string; label: string; run: () => void };

const mounted = new Set<{ current: Shortcut[] }>();

/** For the list under "?". */
export function activeShortcuts(): Shortcut[] {
  return [...mounted].flatMap((shortcuts) => shortcuts.current);
}

const GO_TO = "g";
const SEQUENCE_MS = 1000;
let goToPressedAt = Number.NEGATIVE_INFINITY;
let endsSequence = false;

function trackSequence(event: KeyboardEvent): void {
  endsSequence = event.timeStamp - goToPressedAt < SEQUENCE_MS;
  goToPressedAt = event.key === GO_TO && !isSpokenFor(event) ? event.timeStamp : Number.NEGATIVE_INFINITY;
}

function isSpokenFor({ target, key }: KeyboardEvent): boolean {
  // The focus stays in a dialog's field for a moment after it has closed.
  if (!(target instanceof Element) || target.closest("dialog:not([open])")) return false;
  const takesText = target.matches("input:not([type=checkbox], [type=radio]), textarea, select");
  return (
    takesText ||
    document.querySelector("dialog[open]") !== null ||
    (key === "Enter" && target.matches("a, button, summary"))
  );
}

function keepForLater(event: KeyboardEvent): void {
  if (!isSpokenFor(event) && event.key !== GO_TO && !endsSequence) keepIfEarly(event);
}

/** Binds keys while the component is mounted. They rest while someone types or a dialog is open. */
export function useShortcuts(shortcuts: Shortcut[]): void {
  const latest = useRef(shortcuts);
  useEffect(() => {
    latest.current = shortcuts;
  });
  const bound = shortcuts.map((shortcut) => shortcut.keys).join("\n");
  useEffect(() => {
    const handlerOf = (keys: string) => (event: KeyboardEvent) => {
      // The "s" of "g s" must not also count as "s".
      if (isSpokenFor(event) || (endsSequence && !keys.includes(" "))) return;
      event.preventDefault();
      latest.current.find((shortcut) => shortcut.keys === keys)?.run();
    };
    // A symbol or digit needs Shift on some keyboards and not on others.
    const bindings = bound
      .split("\n")
      .filter(Boolean)
      .flatMap((keys) =>
        (/^[^a-z]$/i.test(keys) ? [keys, `Shift+${keys}`] : [keys]).map((bound) => [bound, handlerOf(keys)]),
      );
    window.addEventListener("keydown", trackSequence, { capture: true });
    window.addEventListener("keydown", keepForLater);
    replayEarlyKeys();
    const unbind = tinykeys(window, Object.fromEntries(bindings));
    mounted.add(latest);
    return () => {
      unbind();
      mounted.delete(latest);
    };
  }, [bound]);
}
