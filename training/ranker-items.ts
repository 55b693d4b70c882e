import { readPostings } from "@/lib/cli/read-postings";
import { groupBy } from "@/lib/collections";
import { authorKey, titleKey } from "@/lib/fates/likeness";
import { type Specimen, specimenOf, writtenSpecimen } from "@/lib/suggestions/specimen";
import { draw, inWords, type LabelledBug, type LabelledPatch } from "./ranker-replays";

/** A crash, a description or a patch. Items that share one of `groups` are about one bug. */
export type Item = { id: string; groups: string[]; author?: string; source?: "list" | "bystander"; specimen: Specimen };

/** A series that is sent ten times must not count ten times. */
const VERSIONS_KEPT = 2;

export function crashItem({ id, group, title, date, report }: LabelledBug): Item {
  return { id, groups: [group ?? id], specimen: specimenOf({ title, date: new Date(date), log: report }) };
}

/** Each fix as a patch, and as a report in words: all that fix a known bug, and some that do not. */
export function fixItems(patches: LabelledPatch[], bugs: LabelledBug[]): Item[] {
  const groupOf = new Map(bugs.map(({ id, group }) => [id, group ?? id]));
  return patches.flatMap(({ id, author, title, message, diff, bugs: fixed, ...patch }) => {
    const date = new Date(patch.date);
    const groups = fixed.length > 0 ? fixed.map((bug) => groupOf.get(bug) ?? bug) : [id];
    const specimens = [writtenSpecimen("patch", { title, date, text: message, diff })];
    if (fixed.length > 0 || draw(`words:${id}`) < 0.4) {
      specimens.unshift(writtenSpecimen("words", { title, date, text: inWords(message) }));
    }
    return specimens.map((specimen) => ({ id, groups, author, specimen }));
  });
}

/**
 * All patches of whole mailing lists, taken to be about different things. Fixes drawn from the whole kernel seldom touch
 * one file in one week, and without these the trees would take that for proof. Copies of labelled fixes, of either
 * split, are left out.
 */
export async function listItems(mailboxes: string[], labelled: LabelledPatch[]): Promise<Item[]> {
  const { postings } = await readPostings(mailboxes);
  const known = new Set(labelled.map(({ title }) => titleKey(title)));
  const patches = postings
    .flatMap(({ patches, date }) => patches.map((patch) => ({ ...patch, date })))
    .filter(({ files, commitMessage }) => files.length > 0 && !/syzbot|syzkaller/i.test(commitMessage))
    .filter(({ title }) => !known.has(titleKey(title)));
  return [...groupBy(patches, ({ title }) => titleKey(title))].flatMap(([change, versions]) =>
    versions.slice(0, VERSIONS_KEPT).map(({ messageId, title, date, commitMessage, diffText }) => ({
      id: messageId,
      groups: [change],
      author: authorKey({ authorName: versions[0]?.author.name }),
      source: "list" as const,
      specimen: writtenSpecimen("patch", { title, date, text: commitMessage, diff: diffText }),
    })),
  );
}
