import type { Place } from "@/lib/review/place";

// The page marks each mail with data-patch, each file with data-file and each line with data-line.

const LINE = "[data-patch] [data-line]";
/** Below the sticky bar. */
const TOP = 64;

export function placeOf(line: HTMLElement): Place {
  const above = (name: string): string => line.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? "";
  return { patchNumber: Number(above("patch")), file: above("file"), line: Number(line.dataset.line) };
}

export function lineAtPlace({ patchNumber, file, line }: Place): HTMLElement | null {
  const within = file ? `[data-file="${CSS.escape(file)}"]` : "[data-message]";
  return document.querySelector(`[data-patch="${patchNumber}"] ${within} [data-line="${line}"]`);
}

export function lineOf(target: EventTarget | null): HTMLElement | null {
  return target instanceof Element ? target.closest<HTMLElement>(LINE) : null;
}

function shownLines(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(LINE)].filter((line) => !line.closest("details:not([open])"));
}

/** The line with the focus while it is in view, else the first in view. */
export function currentLine(): { line: HTMLElement | undefined; hasFocus: boolean } {
  const focused = lineOf(document.activeElement);
  const { top = 0, bottom = 0 } = focused?.getBoundingClientRect() ?? {};
  if (focused && bottom > 0 && top < window.innerHeight) return { line: focused, hasFocus: true };
  return { line: shownLines().find((line) => line.getBoundingClientRect().top >= TOP), hasFocus: false };
}

export function focusLine(line: HTMLElement | null | undefined): void {
  if (!line) return;
  line.tabIndex = -1;
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

const isChange = (line: Element | null): boolean => line?.matches("[data-kind=added], [data-kind=removed]") ?? false;

/** To the next line, or to the start of the next run of changed lines. */
export function moveCursor(step: 1 | -1, by: "line" | "change"): void {
  const { line, hasFocus } = currentLine();
  const lines = step === 1 ? shownLines() : shownLines().reverse();
  const ahead = lines.slice(line ? lines.indexOf(line) + Number(hasFocus) : 0);
  focusLine(ahead.find((one) => by === "line" || (isChange(one) && !isChange(one.previousElementSibling))));
}
