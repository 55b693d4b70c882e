import { formatPatchFile } from "@/lib/candidate/patch-file";
import { draftSyzTestMail } from "@/lib/candidate/syz-test-mail";
import type { Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { Refusal } from "@/lib/errors";
import type { MailDraft } from "@/lib/mail/compose";
import { patchFromRow } from "@/lib/services/postings/load-postings";
import { type CandidateRef, requireCandidate } from "./find-candidate";
import { loadCause } from "./known-fix";

export type ClusterBug = { id: number; title: string; syzbotId: string | null; hasReproducer: boolean };

export function listClusterBugs(db: Queryable, clusterId: number): Promise<ClusterBug[]> {
  return read<ClusterBug>(db)`
    SELECT id, title, (SELECT id FROM "OutsideId" WHERE "bugId" = b.id AND source = 'syzbot' ORDER BY rank LIMIT 1) AS "syzbotId",
      (SELECT count(*) > 0 FROM "Reproducer" WHERE "bugId" = b.id) AS "hasReproducer"
    FROM "Bug" b WHERE "clusterId" = ${clusterId} AND "absorbedById" IS NULL ORDER BY id`;
}

/** A candidate as a file for `git am`, with the trailers that its cluster's evidence supports. */
export async function exportPatchFile(db: Queryable, ref: CandidateRef): Promise<{ fileName: string; text: string }> {
  const { cluster, posting } = await requireCandidate(db, ref);
  const rows = await db.patch.findMany({ where: { postingId: posting.id }, orderBy: { number: "asc" } });
  if (!posting.complete || rows.length === 0) {
    throw new Refusal(
      "conflict",
      `Only ${rows.length} of its ${posting.patchCount} patches are here. Import the rest first.`,
    );
  }
  const text = formatPatchFile(
    rows.map((row) => ({ ...patchFromRow(row), date: posting.postedAt })),
    {
      syzbotIds: (await listClusterBugs(db, cluster.id)).flatMap(({ syzbotId }) => syzbotId ?? []),
      cause: await loadCause(db, cluster.bugIds),
      assisted:
        (await db.costEntry.count({ where: { postingId: posting.id, side: "generation", model: { not: null } } })) > 0,
    },
  );
  return {
    fileName: `${posting.title.replace(/\W+/g, "-").slice(0, 52).replace(/^-|-$/g, "") || "candidate"}.patch`,
    text,
  };
}

/** The mail that asks syzbot to test a candidate on one bug: by default the first that has a reproducer. */
export async function draftTestRequest(db: Queryable, input: CandidateRef & { bugId?: number }): Promise<MailDraft> {
  const { cluster, posting } = await requireCandidate(db, input);
  const bugs = (await listClusterBugs(db, cluster.id)).filter(
    ({ id, syzbotId }) => syzbotId && id === (input.bugId ?? id),
  );
  const bug = bugs.find(({ hasReproducer }) => hasReproducer) ?? bugs[0];
  if (!bug?.syzbotId)
    throw new Refusal("conflict", "syzbot can test only the bugs that it reported, and this is not one of them.");
  const [patches, submission, reproducer] = await Promise.all([
    db.patch.findMany({ where: { postingId: posting.id }, select: { diff: true }, orderBy: { number: "asc" } }),
    db.submission.findUnique({ where: { postingId: posting.id } }),
    db.reproducer.findFirst({
      where: { bugId: bug.id, kernelRepository: { not: null } },
      omit: { text: true, configText: true },
      orderBy: { id: "desc" },
    }),
  ]);
  // Only a commit that syzbot has itself built is sure to be in a repository that it can fetch.
  const sameCommit =
    reproducer?.kernelCommit && submission?.baseCommit?.startsWith(reproducer.kernelCommit.slice(0, 12));
  return draftSyzTestMail({
    syzbotId: bug.syzbotId,
    bugTitle: bug.title,
    diffs: patches.map(({ diff }) => diff),
    repository: reproducer?.kernelRepository,
    commit: sameCommit ? reproducer.kernelCommit : null,
  });
}
