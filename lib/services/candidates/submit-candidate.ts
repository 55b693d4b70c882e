import { z } from "zod";
import { asCommitMessage } from "@/lib/candidate/patch-file";
import { unique } from "@/lib/collections";
import type { Database, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { parseMessage } from "@/lib/mail/message";
import { messageFromDiff } from "@/lib/series/bare-diff";
import { type Patch, readPatch } from "@/lib/series/patch";
import type { Actor } from "@/lib/services/actor";
import { idField } from "@/lib/services/fields";
import { type ClusterRef, requireCluster } from "@/lib/services/identity/find-cluster";
import { changingIdentity } from "@/lib/services/identity/refresh";
import type { AttachedCandidate } from "@/lib/services/mail/attach-candidate";
import { readSetting } from "@/lib/services/settings";
import { checkTestRun, commitField, testRunFields } from "@/lib/services/test-runs/record-test-run";
import { countOf } from "@/lib/text/count";
import { addCost, addTestRun, checkCost, costFields, requireOwnSubmission } from "./add-evidence";
import { AGENT_LIMIT, countUnreviewed } from "./agent-limit";
import { requireCandidate } from "./find-candidate";
import { storeSubmission } from "./store-submission";

const MAX_PATCH_CHARACTERS = 500_000;
const PATCH_FILE_START = /^From [0-9a-f]{40,64} .*\r?\n/gm;

export const submissionSchema = z.object({
  id: idField,
  patch: z
    .string()
    .max(MAX_PATCH_CHARACTERS)
    .describe("The output of git diff, or of git format-patch for one commit."),
  title: z.string().trim().max(200).optional(),
  commitMessage: z.string().max(20_000).optional(),
  hypothesis: z.string().trim().max(10_000).optional().describe("The root cause that the patch is meant to fix."),
  model: z.string().trim().max(200).optional(),
  baseCommit: commitField.optional(),
  previousPostingId: idField.optional().describe("Makes it the next version of an earlier submission."),
  cost: z.strictObject(costFields).superRefine(checkCost).optional(),
  testRuns: z.array(z.strictObject(testRunFields).superRefine(checkTestRun)).max(100).default([]),
});

type Submission = z.output<typeof submissionSchema>;

/** Only the text of a patch file is taken. Its mail headers could place it in someone else's thread. */
async function readSubmittedPatch(text: string, earlierTitle: string | undefined): Promise<Patch> {
  const starts = text.match(PATCH_FILE_START) ?? [];
  if (starts.length > 1) throw new Refusal("invalid_input", "patch holds several commits. Submit a fix as one.");
  const mail =
    starts[0] && text.startsWith(starts[0])
      ? Buffer.from(text.slice(starts[0].length))
      : messageFromDiff(text, { earlierTitle });
  const patch = readPatch(await parseMessage(mail));
  if (patch.files.length === 0)
    throw new Refusal("invalid_input", "patch holds no diff. Send the output of git diff or git format-patch.");
  const damaged = patch.files.find(({ hunks }) => hunks.some((hunk) => hunk.damaged));
  if (damaged)
    throw new Refusal(
      "invalid_input",
      `patch is damaged: a hunk of ${damaged.path} has fewer lines than its @@ line says.`,
    );
  return patch;
}

/** Runs after the patch is stored, since only then is it known to be new; a refusal takes it out again. */
async function enforceAgentRules(
  tx: Queryable,
  tokenId: number,
  cluster: ClusterRef,
  postingId: number,
): Promise<void> {
  const detached = await tx.candidateDecision.count({
    where: { postingId, bugId: { in: cluster.bugIds }, attached: false },
  });
  if (detached > 0) throw new Refusal("conflict", "A maintainer has removed this patch from the cluster.");
  const limit = await readSetting(tx, AGENT_LIMIT);
  const links = await tx.candidate.findMany({
    where: { series: { postings: { some: { id: postingId } } } },
    select: { bug: { select: { clusterId: true } } },
  });
  for (const clusterId of unique(links.map(({ bug }) => bug.clusterId))) {
    if ((await countUnreviewed(tx, tokenId, clusterId)) <= limit) continue;
    const allowed = countOf(limit, "unreviewed candidate");
    throw new Refusal(
      "rate_limited",
      `An agent may have ${allowed} on cluster ${clusterId}. Wait until a person has judged one.`,
    );
  }
}

/** Stores an outside agent's patch with its cost and test runs. Sending the same again adds nothing. */
export async function submitCandidate(db: Database, actor: Actor, input: Submission): Promise<AttachedCandidate> {
  const { id, previousPostingId, hypothesis, baseCommit, cost, testRuns } = input;
  const previous = previousPostingId ? await db.posting.findUnique({ where: { id: previousPostingId } }) : null;
  const patch = await readSubmittedPatch(input.patch, previous?.title);
  const model = input.model || cost?.model;
  return changingIdentity(db, async (tx) => {
    const cluster = await requireCluster(tx, id);
    if (previousPostingId) {
      await requireCandidate(tx, { id, postingId: previousPostingId });
      await requireOwnSubmission(tx, actor, previousPostingId);
    }
    const stored = await storeSubmission(tx, actor, {
      ...{ bugId: cluster.leadBugId, diff: patch.diffText, hypothesis, model, baseCommit, previousPostingId },
      title: input.title || patch.title,
      commitMessage: asCommitMessage(input.commitMessage ?? patch.commitMessage) || asCommitMessage(hypothesis ?? ""),
      author: { name: actor.name, address: "" },
    });
    const { postingId } = stored;
    if (actor.role === "agent" && actor.tokenId) await enforceAgentRules(tx, actor.tokenId, cluster, postingId);
    if (stored.added && cost) await addCost(tx, actor, { ...cost, id, postingId });
    for (const [index, run] of testRuns.entries()) {
      await addTestRun(tx, actor, { ...run, key: run.key ?? `submitted ${cluster.id} ${index}`, id, postingId });
    }
    return stored;
  });
}
