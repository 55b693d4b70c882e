"use client";

import { useShortcuts } from "@/components/ui/shortcuts";

/** Where an anchor comes to rest below the sticky bar, with a little slack for rounding. */
const RESTING = { from: 56, to: 72 };

type Props = { selector: string; noun: string; next: string; previous: string };

/** Two keys that scroll from one element to the next, from wherever the reader is. */
export function StepKeys({ selector, noun, next, previous }: Props): null {
  const stops = (): Element[] => [...document.querySelectorAll(selector)];
  const topOf = (stop: Element): number => stop.getBoundingClientRect().top;
  useShortcuts([
    {
      keys: next,
      label: `Next ${noun}`,
      run: () =>
        stops()
          .find((stop) => topOf(stop) > RESTING.to)
          ?.scrollIntoView(),
    },
    {
      keys: previous,
      label: `Previous ${noun}`,
      run: () =>
        stops()
          .findLast((stop) => topOf(stop) < RESTING.from)
          ?.scrollIntoView(),
    },
  ]);
  return null;
}
