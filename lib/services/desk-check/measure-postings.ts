import { Prisma, type Queryable } from "@/lib/db/client";
import { uncheckedPostings } from "@/lib/db/queries/desk-checks";
import { GATES_VERSION, measure } from "@/lib/desk-check/desk-check";
import { type GateInput, gateInputOf } from "@/lib/desk-check/input";
import { allMetrics } from "@/lib/desk-check/judge";
import { isRefusal, messageOf } from "@/lib/errors";
import type { Posting } from "@/lib/series/posting";
import { loadPostings } from "@/lib/services/postings/load-postings";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { withBaseFiles } from "@/lib/sources/series-in-tree";

type Prepared = { input: GateInput; treeFiles: number | null; problem: string | null };

/** A request measures what it is about to show, up to about half a second's work. The job does the rest. */
const LINES_WITHIN_A_REQUEST = 10_000;
const POSTINGS_WITHIN_A_REQUEST = 10;

/** A tree that cannot be read only narrows what the gates can prove. */
async function prepare(posting: Posting): Promise<Prepared> {
  const bare = gateInputOf(posting);
  try {
    const tree = await KernelTree.configured();
    if (!tree) return { input: bare, treeFiles: null, problem: null };
    const input = await withBaseFiles(
      bare,
      posting.patches.map(({ diffText }) => diffText),
      tree,
    );
    return { input, treeFiles: input.baseFiles.size, problem: null };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { input: bare, treeFiles: 0, problem: `Checked without the kernel tree: ${error.message}` };
  }
}

type Measured = Pick<Prisma.DeskCheckUncheckedCreateInput, "metrics" | "measurements" | "treeFiles" | "problem">;

function measureOrExplain({ input, treeFiles, problem }: Prepared): Measured {
  try {
    const measurements = measure(input);
    // Cutting a long line can split a character, which the database would refuse.
    const storable = JSON.parse(JSON.stringify(measurements).replace(/(?<!\\)\\ud[89a-f]\w\w/g, "\uFFFD"));
    return { metrics: allMetrics(measurements), measurements: storable, treeFiles, problem };
  } catch (error) {
    // Stored as a result, so that one such posting does not hold up all the others.
    const reason = `The gates could not read this posting: ${messageOf(error)}`;
    return { metrics: Prisma.JsonNull, measurements: Prisma.JsonNull, treeFiles, problem: reason };
  }
}

export async function measurePosting(db: Queryable, postingId: number): Promise<void> {
  // Read before the patches: if one arrives in between, the result is out of date and is made again.
  const known = await db.posting.findUnique({ where: { id: postingId }, select: { contentHash: true } });
  const [posting] = await loadPostings(db, [postingId]);
  if (!known || !posting) return;
  const row = {
    ...measureOrExplain(await prepare(posting)),
    ...known,
    gatesVersion: GATES_VERSION,
    checkedAt: new Date(),
  };
  try {
    await db.deskCheck.upsert({ where: { postingId }, create: { postingId, ...row }, update: row });
  } catch (error) {
    // Threading may have folded the posting into another meanwhile.
    if ((await db.posting.count({ where: { id: postingId } })) > 0) throw error;
  }
}

export async function waitingPostings(db: Queryable, limit: number): Promise<number[]> {
  const withTree = KernelTree.isConfigured();
  return (await uncheckedPostings(db, { gatesVersion: GATES_VERSION, withTree, limit })).map(({ id }) => id);
}

/** So that a patch has its result the moment that it is attached, without waiting for the job. */
export async function measureIfQuick(db: Queryable, postingIds: number[]): Promise<void> {
  const wanted = { gatesVersion: GATES_VERSION, withTree: false, among: postingIds, limit: POSTINGS_WITHIN_A_REQUEST };
  let budget = LINES_WITHIN_A_REQUEST;
  for (const { id, lines } of await uncheckedPostings(db, wanted)) {
    if (lines > budget) continue;
    budget -= lines;
    await measurePosting(db, id);
  }
}
