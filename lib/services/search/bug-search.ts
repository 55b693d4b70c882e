import { type Evidence, Prisma, type Queryable } from "@/lib/db/client";
import { containing } from "@/lib/db/like";
import { anyText, read } from "@/lib/db/read";
import { isSameHash } from "@/lib/fates/sighting";
import { COMMIT_HASH, commitTitleKey, hashKey } from "@/lib/identity/commit";
import { findByHash } from "./find-by-hash";
import { queryWords } from "./query-words";

const MOST_COMMIT_MENTIONS = 500;

/** Bugs that the text names outright: by number, outside id, syzbot address or link, or fix or cause commit. */
async function namedBugIds(db: Queryable, text: string): Promise<number[]> {
  const number = /^#?(\d{1,9})$/.exec(text)?.[1];
  const lowerCase = text.toLowerCase();
  const syzbotId = /(?:syzbot\+|id=)([0-9a-f]{20,40})\b/.exec(lowerCase)?.[1];
  // A commit may be pasted as a Fixes: line.
  const word = /^(?:fixes:\s*|commit\s+)?(\w+)(?:\s+\(".*)?$/.exec(lowerCase)?.[1] ?? "";
  const hash = COMMIT_HASH.test(word) ? word : undefined;
  // Pages print the start of syzbot's id.
  const start = /^(?:syzbot[ +:]*)?([0-9a-f]{8,39})…?$/.exec(lowerCase)?.[1];
  const shortened = start
    ? Prisma.sql`OR (id >= ${start} AND id < ${`${start}g`} AND starts_with(id, ${start}))`
    : Prisma.empty;
  const mentioning = (keys: string[]): Promise<Pick<Evidence, "bugId" | "commitHash" | "kind">[]> =>
    read<Evidence>(
      db,
    )`SELECT "bugId", "commitHash", kind FROM "Evidence" WHERE "commitKeys" && ${keys}::text[] LIMIT ${MOST_COMMIT_MENTIONS}`;
  const [outside, mentions, { hashes }] = await Promise.all([
    read<{ bugId: number }>(
      db,
    )`SELECT "bugId" FROM "OutsideId" WHERE id = ${anyText([text, syzbotId ?? lowerCase])} ${shortened}`,
    mentioning([hash ? hashKey(hash) : commitTitleKey(text)]),
    findByHash(db, text),
  ]);
  const sameCommit = mentions.filter(
    ({ commitHash }) => !hash || commitHash?.startsWith(hash) || hash.startsWith(commitHash ?? "-"),
  );
  const fixed = hashes.length > 0 ? (await mentioning(hashes.map(hashKey))).filter(({ kind }) => kind === "fix") : [];
  const sameChange = fixed.filter(({ commitHash }) => hashes.some((one) => isSameHash(one, commitHash ?? "-")));
  return [...(number ? [Number(number)] : []), ...[...outside, ...sameCommit, ...sameChange].map(({ bugId }) => bugId)];
}

/** For `headed`, every word is in the bug's title, blamed function or guilty file. `worded` adds its stacks' functions. */
export async function bugsMatching(
  db: Queryable,
  query: string,
): Promise<Record<"named" | "headed" | "worded", Prisma.BugWhereInput>> {
  const text = query.trim();
  const words = queryWords(text);
  const inHeading = (word: string): Prisma.BugWhereInput[] => [
    { title: containing(word) },
    { function: containing(word) },
    { guiltyFile: containing(word) },
  ];
  return {
    named: { id: { in: await namedBugIds(db, text) } },
    headed: { AND: words.map((word) => ({ OR: inHeading(word) })) },
    // Postgres tries these in order. The frames are the cheapest to test, and a common function matches there.
    worded: { AND: words.map((word) => ({ OR: [{ frames: { has: word } }, ...inHeading(word)] })) },
  };
}
