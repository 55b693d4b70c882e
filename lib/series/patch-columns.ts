import { authorKey, titleKey } from "@/lib/fates/likeness";
import type { Patch } from "./patch";
import { touchedNames } from "./touched-names";

export type PatchColumns = Record<string, string | number | string[]>;

/** What is stored of a patch. */
export function patchColumns(patch: Patch): PatchColumns {
  const { title, author, commitMessage, notes, diffText, diffHash, insertions, deletions } = patch;
  return {
    ...{ title, commitMessage, notes, diffHash, insertions, deletions },
    number: patch.index,
    authorName: author.name,
    authorAddress: author.address,
    titleKey: titleKey(title),
    authorKey: authorKey({ authorName: author.name }),
    diff: diffText,
    paths: patch.files.map(({ path }) => path),
    touched: touchedNames(diffText),
  };
}
