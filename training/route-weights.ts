import { parseCrashes } from "@/lib/crash/parse";
import { routeByRules } from "@/lib/subsystem/route";
import { type Contender, contendersOf, scoreOf } from "@/lib/subsystem/route-clues";

export type LabelledCrash = { report: string; subsystems: string[] };

type Example = { contenders: Contender[]; right: string[] };

/** Chosen by five-fold cross-validation on the training bugs. */
const FIT = { passes: 100, step: 0.3, penalty: 0.3, smallestKept: 0.03 };

function examplesOf({ report, subsystems }: LabelledCrash): Example[] {
  const [crash] = parseCrashes(report);
  const chosen = crash && routeByRules(crash)[0];
  const contenders = chosen && crash.guiltyFile ? contendersOf(crash, crash.guiltyFile, chosen) : [];
  return contenders.some(({ name }) => subsystems.includes(name)) ? [{ contenders, right: subsystems }] : [];
}

/** Of the log likelihood that a softmax over the contenders picks any right one. */
function gradientOf(examples: Example[], weights: Map<string, number>): Map<string, number> {
  const gradient = new Map<string, number>();
  for (const { contenders, right } of examples) {
    const scored = contenders.map((one) => ({
      ...one,
      odds: Math.exp(scoreOf(one, weights)),
      isRight: right.includes(one.name),
    }));
    const all = scored.reduce((sum, { odds }) => sum + odds, 0);
    const allRight = scored.reduce((sum, { odds, isRight }) => sum + (isRight ? odds : 0), 0);
    for (const { clues, odds, isRight } of scored) {
      const pull = (isRight ? odds / allRight : 0) - odds / all;
      for (const [clue, value] of clues) gradient.set(clue, (gradient.get(clue) ?? 0) + pull * value);
    }
  }
  return gradient;
}

/** How much each clue says about syzbot's subsystem, fitted with AdaGrad. */
export function fitRouteWeights(bugs: LabelledCrash[]): Record<string, number> {
  const examples = bugs.flatMap(examplesOf);
  const weights = new Map<string, number>();
  const squares = new Map<string, number>();
  for (let pass = 0; pass < FIT.passes; pass++) {
    for (const [clue, pull] of gradientOf(examples, weights)) {
      const weight = weights.get(clue) ?? 0;
      const slope = pull - FIT.penalty * weight;
      const square = (squares.get(clue) ?? 1e-6) + slope ** 2;
      squares.set(clue, square);
      weights.set(clue, weight + (FIT.step * slope) / Math.sqrt(square));
    }
  }
  const kept = [...weights].filter(([, weight]) => Math.abs(weight) >= FIT.smallestKept).sort();
  return Object.fromEntries(kept.map(([clue, weight]) => [clue, Number(weight.toFixed(2))]));
}
