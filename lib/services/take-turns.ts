import { setImmediate as yieldToOthers } from "node:timers/promises";

/** How long parsing may keep requests and the database's answers waiting. A page needs dozens of turns. */
const TURN_MS = 4;

let turnEndsAt = 0;

/** Call it between the items of long work on the thread that serves pages. */
export async function takeTurns(): Promise<void> {
  if (performance.now() < turnEndsAt) return;
  await yieldToOthers();
  turnEndsAt = performance.now() + TURN_MS;
}

export async function mapInTurns<Item, Result>(
  items: Item[],
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(await work(item));
    await takeTurns();
  }
  return results;
}
