import { describe, expect, test } from "vitest";
import { type BugFacts, type DecisionFacts, deriveClusters } from "./derive";
import type { EvidenceFact } from "./evidence";

const day = (number: number) => new Date(Date.UTC(2025, 0, number));

const bug = (id: number, fields: Partial<BugFacts> = {}): BugFacts => ({
  ...{ id, title: `bug ${id}`, sequence: 1, type: "warning", impact: 28, subsystem: null, subsystemRule: null },
  ...{ absorbedById: null, splitFromId: null, reportCount: 1, hasReproducer: false, isSample: false },
  ...{ firstSeenAt: day(id), lastSeenAt: day(id), createdAt: day(id), ...fields },
});

const bugs = (count: number) => Array.from({ length: count }, (_, index) => bug(index + 1));

const fact = (bugId: number, kind: string, fields: Partial<EvidenceFact> = {}): EvidenceFact => ({
  ...{ bugId, kind, contentHash: JSON.stringify([kind, fields]), basis: null, commitHash: null, commitTitle: null },
  ...{ commitDate: null, dupTitle: null, subsystems: [], statedAt: null, author: null, ...fields },
});

const fix = (bugId: number, fields: Partial<EvidenceFact> = { commitHash: "abcdef123456" }) =>
  fact(bugId, "fix", { basis: "merged", ...fields });

let lastDecision = 0;
const decide = (kind: string, sides: number[][], fields: Partial<DecisionFacts> = {}): DecisionFacts => ({
  ...{ id: ++lastDecision, kind, actorName: "Someone", reason: null, decidedAt: day(200), status: null },
  ...{ fixHash: null, fixTitle: null, subsystems: [], ...fields },
  bugs: sides.flatMap((ids, side) => ids.map((bugId, index) => ({ bugId, side, isLead: index === 0 }))),
});

function groups(...input: Parameters<typeof deriveClusters>) {
  const { clusters, memberships } = deriveClusters(...input);
  return clusters.map(({ id }) => memberships.filter((member) => member.clusterId === id).map((member) => member.id));
}

describe("evidence", () => {
  test("a fix matches by hash prefix, then by title", () => {
    const evidence = [
      fix(1, { commitHash: "abcdef123456" }),
      fix(2, { commitHash: "abcdef1234567890abcdef", commitTitle: "net: fix a race" }),
      fix(3, { commitTitle: "Net: fix a  race" }),
      fix(4, { commitHash: "abcdef1fffff" }),
    ];
    expect(groups(bugs(4), evidence, [])).toEqual([[1, 2, 3], [4]]);
  });

  test("a commit merges up to 25 bugs, and none beyond that", () => {
    const sharing = (count: number) =>
      groups(
        bugs(count),
        bugs(count).map(({ id }) => fix(id)),
        [],
      );
    expect(sharing(25)).toHaveLength(1);
    expect(sharing(26)).toHaveLength(26);
  });

  test("a posted fix makes the fix pending and merges nothing", () => {
    const posted = [1, 2].map((id) => fix(id, { commitTitle: "net: maybe", basis: "posted" }));
    expect(deriveClusters(bugs(2), posted, []).clusters.map(({ status }) => status)).toEqual([
      "fix_pending",
      "fix_pending",
    ]);
  });

  test("the original, not its older duplicate, gives the title", () => {
    const [cluster] = deriveClusters(bugs(2), [fact(1, "dup", { dupTitle: "bug 2" })], []).clusters;
    expect(cluster).toMatchObject({ id: 1, title: "bug 2", bugCount: 2 });
  });

  test("undup and unfix withdraw only what was said before them", () => {
    const dup = (at: number) => fact(2, "dup", { dupTitle: "bug 1", statedAt: day(at) });
    const undup = fact(2, "undup", { statedAt: day(5) });
    expect(groups(bugs(2), [dup(4), undup], [])).toEqual([[1], [2]]);
    expect(groups(bugs(2), [dup(6), undup], [])).toEqual([[1, 2]]);
    const withdrawn = [fix(1, { commitTitle: "x", statedAt: day(4) }), fact(1, "unfix", { statedAt: day(5) })];
    expect(deriveClusters(bugs(1), withdrawn, []).clusters[0]!.status).toBe("open");
  });

  test("one closed title leaves its cluster open, and one fix fixes it", () => {
    const dup = fact(2, "dup", { dupTitle: "bug 1" });
    expect(deriveClusters(bugs(2), [dup, fact(2, "closed", { basis: "invalid" })], []).clusters[0]!.status).toBe(
      "open",
    );
    expect(deriveClusters(bugs(2), [dup, fix(2)], []).clusters[0]).toMatchObject({
      status: "fixed",
      fixHash: "abcdef123456",
    });
  });

  test("invented and real bugs never link", () => {
    expect(groups([bug(1), bug(2, { isSample: true })], [fix(1), fix(2)], [])).toEqual([[1], [2]]);
  });
});

describe("decisions", () => {
  test("a split overrules a shared fix, also when a later bug shares it", () => {
    expect(groups(bugs(3), [fix(1), fix(2), fix(3)], [decide("split", [[1], [2]])])).toEqual([[1, 3], [2]]);
  });

  test("a duplicate of a split-off bug follows that bug", () => {
    const evidence = [fix(1), fix(2), fact(3, "dup", { dupTitle: "bug 2" })];
    expect(groups(bugs(3), evidence, [decide("split", [[1], [2]])])).toEqual([[1], [2, 3]]);
  });

  test("splitting the middle out of a chain keeps its ends together", () => {
    const decisions = [decide("same", [[2], [1]]), decide("same", [[2, 1], [3]]), decide("split", [[1, 3], [2]])];
    expect(groups(bugs(3), [], decisions)).toEqual([[1, 3], [2]]);
  });

  test("a merge can be withdrawn after a later split", () => {
    const decisions = [decide("same", [[1], [3]]), decide("same", [[1, 3], [2]]), decide("split", [[1, 3], [2]])];
    expect(groups(bugs(3), [], decisions.slice(1))).toEqual([[1], [2], [3]]);
  });

  test("a merge overrules an older 'different' without ejecting anyone", () => {
    const decisions = [decide("different", [[1], [3]]), decide("same", [[2, 1], [3]])];
    expect(groups(bugs(3), [fix(1), fix(2)], decisions)).toEqual([[1, 2, 3]]);
  });

  test("'different' holds against evidence that comes later", () => {
    expect(groups(bugs(2), [fact(2, "dup", { dupTitle: "bug 1" })], [decide("different", [[1], [2]])])).toEqual([
      [1],
      [2],
    ]);
  });

  test("a person's status and subsystems outrank the sources'", () => {
    const evidence = [fix(1), fact(1, "subsystems", { subsystems: ["usb"] })];
    const decisions = [
      decide("status", [[1]], { status: "open", reason: "still crashes" }),
      decide("subsystems", [[1]], { subsystems: ["net"] }),
    ];
    expect(deriveClusters(bugs(1), evidence, decisions).clusters[0]).toMatchObject({
      status: "open",
      statusReason: "Set by Someone: still crashes",
      subsystems: ["net"],
    });
  });
});
