import { expect, test, vi } from "vitest";
import { mapInTurns } from "./take-turns";

test("long work lets others in between its items, and keeps their order", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  const events: string[] = [];
  const results = await mapInTurns([1, 2], (item) => {
    now += 1000;
    events.push(`item ${item}`);
    if (item === 1) setImmediate(() => events.push("a request"));
    return item * 10;
  });
  clock.mockRestore();
  expect(events).toEqual(["item 1", "a request", "item 2"]);
  expect(results).toEqual([10, 20]);
});
