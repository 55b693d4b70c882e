import type { Queryable } from "@/lib/db/client";
import { storeDeskChecks, type UncheckedPosting, uncheckedPostings } from "@/lib/db/queries/desk-checks";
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

type Measured = Omit<Prepared, "input"> & Record<"metrics" | "measurements", object | null>;

function measureOrExplain({ input, treeFiles, problem }: Prepared): Measured {
  try {
    const measurements = measure(input);
    return { metrics: allMetrics(measurements), measurements, treeFiles, problem };
  } catch (error) {
    // Stored as a result, so that one such posting does not hold up all the others.
    const reason = `The gates could not read this posting: ${messageOf(error)}`;
    return { metrics: null, measurements: null, treeFiles, problem: reason };
  }
}

/** Their hashes were read before their patches: if one arrives in between, the result is out of date and is made again. */
export async function measurePostings(db: Queryable, unchecked: UncheckedPosting[]): Promise<void> {
  if (unchecked.length === 0) return;
  const hashes = new Map(unchecked.map(({ id, contentHash }) => [id, contentHash]));
  const rows = [];
  for (const posting of await loadPostings(db, [...hashes.keys()])) {
    const made = { postingId: posting.id, contentHash: hashes.get(posting.id), gatesVersion: GATES_VERSION };
    rows.push({ ...made, ...measureOrExplain(await prepare(posting)), checkedAt: new Date() });
  }
  await storeDeskChecks(db, rows);
}

export function waitingPostings(db: Queryable, limit: number): Promise<UncheckedPosting[]> {
  return uncheckedPostings(db, { gatesVersion: GATES_VERSION, withTree: KernelTree.isConfigured(), limit });
}

/** So that a patch has its result the moment that it is attached, without waiting for the job. */
export async function measureIfQuick(db: Queryable, postingIds: number[]): Promise<void> {
  const wanted = { gatesVersion: GATES_VERSION, withTree: false, among: postingIds, limit: POSTINGS_WITHIN_A_REQUEST };
  let budget = LINES_WITHIN_A_REQUEST;
  const quick = (await uncheckedPostings(db, wanted)).filter(({ lines }) => {
    if (lines > budget) return false;
    budget -= lines;
    return true;
  });
  await measurePostings(db, quick);
}
