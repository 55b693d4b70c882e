import { fixingPatches } from "@/lib/candidate/fixing-patches";
import { groupBy } from "@/lib/collections";
import { type Fate, type Patch, type Posting, Prisma, type Queryable } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
import { isMadeUpId } from "@/lib/mail/message";
import type { SeriesState } from "@/lib/series/state";
import { hasMerged } from "./known-fix";

/** A series by its latest version, in enough detail to put a flood of them in order and to name each. */
export type CandidateOutline = Pick<Posting, "seriesId" | "title" | "version" | "postedAt"> & {
  postingId: number;
  earlierVersions: { postingId: number; version: number }[];
  author: string;
  origin: "mail" | "attached" | "submitted" | "drafted";
  state: SeriesState;
  merged: boolean;
  /** The patches that are its fix: those that name the bug, else all. */
  shownPatches: number[];
  /** Equal for candidates that may make the same change. */
  diffHashes: string;
};

type Row = Omit<CandidateOutline, "merged" | "shownPatches" | "diffHashes"> & {
  rootMessageId: string;
  fate: Fate;
  isIncorrect: boolean;
};

/** What merged comes first and what was judged wrong last; otherwise they keep their order of arrival. */
export async function outlineCandidates(db: Queryable, bugIds: number[]): Promise<CandidateOutline[]> {
  const inCluster = Prisma.sql`"bugId" = ${anyId(bugIds)}`;
  const offered = Prisma.sql`s.id = ANY(ARRAY(SELECT "seriesId" FROM "Candidate" WHERE ${inCluster}))`;
  const [rows, patches, named] = await Promise.all([
    read<Row>(db)`
      SELECT s.id AS "seriesId", s.state, s.fate, p.id AS "postingId", p.title, p.version, "postedAt", "rootMessageId",
        COALESCE(sent."actorName", NULLIF(p."authorName", ''), p."authorAddress") AS author,
        CASE WHEN (SELECT count(*) > 0 FROM "DraftRun" WHERE "postingId" = p.id) THEN 'drafted'
          WHEN sent."tokenId" IS NULL THEN 'attached' ELSE 'submitted' END AS origin,
        (SELECT verdict = 'incorrect' FROM "CandidateVerdict" WHERE "postingId" = p.id AND "withdrawnAt" IS NULL
          ORDER BY id DESC LIMIT 1) IS TRUE AS "isIncorrect",
        ARRAY(SELECT json_build_object('postingId', id, 'version', version) FROM "Posting"
          WHERE "seriesId" = s.id AND id <> p.id ORDER BY position DESC) AS "earlierVersions"
      FROM "Series" s JOIN "Posting" p ON p.id = "latestPostingId" LEFT JOIN "Submission" sent ON sent."postingId" = p.id
      WHERE ${offered} ORDER BY "firstPostedAt", s.id`,
    read<Pick<Patch, "postingId" | "number" | "commitMessage" | "diffHash" | "fate">>(db)`
      SELECT "postingId", number, "commitMessage", "diffHash", patch.fate
      FROM "Series" s JOIN "Patch" patch ON "postingId" = "latestPostingId" WHERE ${offered} ORDER BY number`,
    read<{ name: string }>(db)`
      SELECT id AS name FROM "OutsideId" WHERE ${inCluster} AND source = 'syzbot'
      UNION SELECT link FROM "Candidate" WHERE ${inCluster} AND link IS NOT NULL`,
  ]);
  const [byPosting, names] = [groupBy(patches, ({ postingId }) => postingId), named.map(({ name }) => name)];
  const ranked = rows.map(({ rootMessageId, fate, isIncorrect, ...row }) => {
    const fixing = fixingPatches(byPosting.get(row.postingId) ?? [], names);
    const outline: CandidateOutline = {
      ...row,
      origin: isMadeUpId(rootMessageId) ? row.origin : "mail",
      merged: hasMerged(fate, fixing),
      shownPatches: fixing.map(({ number }) => number),
      diffHashes: fixing.map(({ diffHash }) => diffHash).join(),
    };
    return { outline, standing: outline.merged ? 0 : isIncorrect ? 2 : 1 };
  });
  return ranked.sort((a, b) => a.standing - b.standing).map(({ outline }) => outline);
}
