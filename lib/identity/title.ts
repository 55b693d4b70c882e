import { storable } from "@/lib/text/decode";

const MAX_TITLE_LENGTH = 500;

export type BugTitle = { title: string; baseTitle: string; sequence: number };

export function cleanTitle(text: string): string {
  return storable(text.replace(/\s+/g, " ").trim().slice(0, MAX_TITLE_LENGTH));
}

export function numberedTitle(baseTitle: string, sequence: number): BugTitle {
  return { title: sequence > 1 ? `${baseTitle} (${sequence})` : baseTitle, baseTitle, sequence };
}

/** syzbot appends " (2)" when a title comes back after its bug was closed. */
export function readTitle(text: string): BugTitle {
  const title = cleanTitle(text);
  const [, baseTitle, sequence] = /^(.+) \(([2-9]|[1-9]\d{1,2})\)$/.exec(title) ?? [];
  return baseTitle ? numberedTitle(baseTitle, Number(sequence)) : numberedTitle(title, 1);
}

export type TitleClaim = BugTitle & { titleIsProvisional: boolean };

/** Which of two titles for one bug to show. The answer does not depend on which came first. */
export function betterTitle(a: TitleClaim, b: TitleClaim): TitleClaim {
  const preference =
    Number(b.titleIsProvisional) - Number(a.titleIsProvisional) ||
    a.sequence - b.sequence ||
    a.title.length - b.title.length ||
    (a.title <= b.title ? 1 : -1);
  return preference > 0 ? a : b;
}
