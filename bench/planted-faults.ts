// Plants faults into real series, one at a time, and counts how many the gates catch.
// Usage: npx tsx bench/planted-faults.ts MAILBOX... [--seed N] [--trials N] [--misses]
import { parseArgs } from "node:util";
import { printTable, printText } from "@/lib/cli/output";
import { readPostings } from "@/lib/cli/read-postings";
import { formatShare } from "@/lib/cost/statistics";
import { measure } from "@/lib/desk-check/desk-check";
import { type CheckablePosting, gateInputOf } from "@/lib/desk-check/input";
import { type GateResult, judge } from "@/lib/desk-check/judge";
import { FAULT_KINDS, type FaultKind } from "./fault-kinds";
import { addedRoutines, changesC, plant, seededDice } from "./plant-fault";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    trials: { type: "string", default: "100" },
    misses: { type: "boolean", default: false },
  },
});
const trials = Number(values.trials);
const dice = seededDice(Number(values.seed));
const gatesOf = (posting: CheckablePosting): GateResult[] => judge(measure(gateInputOf(posting))).gates;

const { postings } = await readPostings(positionals);
const hosts = postings
  .filter((posting) => posting.complete && posting.insertions < 3000 && changesC(posting))
  .map((posting) => ({ posting, routines: addedRoutines(posting), before: gatesOf(posting) }));

/** The gate passed before, objects now, and cites the planted lines. Of two copies it may cite either. */
function isCaught(kind: FaultKind): boolean {
  const isClone = kind.gate === "clones";
  const { posting, routines } = dice.pick(
    hosts.filter(
      ({ before, routines }) =>
        before.find(({ name }) => name === kind.gate)?.status === "pass" && (!isClone || routines.length > 0),
    ),
  );
  const fault = kind.make(dice, dice.pick(routines));
  const planted = plant(posting, fault, dice);
  const gate = gatesOf(planted.posting).find(({ name }) => name === kind.gate) as GateResult;
  const originals = (gate.clones ?? []).map(({ original }) => ({
    ...original,
    endLine: original.lines.at(-1)?.number,
    message: "",
  }));
  const caught = gate.status !== "pass" && [...gate.evidence, ...originals].some(planted.pointsAtFault);
  if (!caught && values.misses)
    printText(`Missed ${kind.name} in ${posting.rootMessageId}: ${JSON.stringify(fault).slice(0, 900)}`);
  return caught;
}

const results = FAULT_KINDS.map((kind) => ({
  ...kind,
  caught: Array.from({ length: trials }, () => isCaught(kind)).filter(Boolean).length,
}));
printText(`${hosts.length} real series, seed ${values.seed}, ${trials} faults of each kind`);
printTable(
  ["gate", "kind", "caught"],
  [...new Set(results.map(({ gate }) => gate))].flatMap((gate) => {
    const own = results.filter((result) => result.gate === gate);
    const all = own.reduce((sum, { caught }) => sum + caught, 0) / (own.length * trials);
    return [
      [gate, "all", formatShare(all)],
      ...own.map(({ name, caught }) => ["", name, formatShare(caught / trials)]),
    ];
  }),
);
