import { isPresent, unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { COMMIT_HASH } from "@/lib/identity/commit";
import type { TestFiles } from "@/lib/runner/bench";
import type { CrashNames } from "@/lib/runner/target";

export type BugInputs = TestFiles & {
  expected: CrashNames;
  /** Where the bug was seen, which is where the control is surest to crash. */
  commits: string[];
  /** A reproducer or config is known by a link that nobody has fetched. */
  hasUnfetched: boolean;
};

const CONSIDERED = 50;

/** What to test one bug with. Its reproducers may be under any of `bugIds`, as after a split was undone. */
export async function loadBugInputs(db: Queryable, bugId: number, bugIds: number[]): Promise<BugInputs> {
  const bug = await db.bug.findUniqueOrThrow({
    where: { id: bugId },
    select: { baseTitle: true, altTitles: true, primaryReport: { select: { title: true, kernelCommit: true } } },
  });
  const where = { bugId: { in: bugIds } };
  const stored = await db.reproducer.findMany({
    where: { ...where, text: { not: null } },
    // A C program sorts before a syz program, and runs without syzkaller.
    orderBy: [{ obsolete: "asc" }, { language: "asc" }, { id: "desc" }],
    take: CONSIDERED,
  });
  const complete = stored.filter(({ language, configText }) => language === "c" && configText);
  const chosen =
    [...complete, ...stored].find((one) => one.bugId === bugId && !one.obsolete) ?? complete[0] ?? stored[0];
  const unfetched = [
    { text: null, url: { not: null } },
    { configText: null, configUrl: { not: null } },
  ];
  const commits = [chosen?.kernelCommit, bug.primaryReport?.kernelCommit].filter(isPresent);
  return {
    expected: { title: bug.baseTitle, altTitles: [...bug.altTitles, bug.primaryReport?.title].filter(isPresent) },
    reproducer: chosen?.text ? { language: chosen.language === "c" ? "c" : "syz", content: chosen.text } : undefined,
    config: chosen?.configText ?? stored.find(({ configText }) => configText)?.configText ?? undefined,
    commits: unique(commits.filter((commit) => COMMIT_HASH.test(commit))),
    hasUnfetched: (await db.reproducer.count({ where: { ...where, OR: unfetched } })) > 0,
  };
}
