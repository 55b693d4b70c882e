import { expect, test } from "vitest";
import type { Stack, StackKind } from "@/lib/crash/crash";
import { readStackSource } from "./stack-source";

const RING = `${"\n".repeat(200)}static void ring_free(struct ring *r);

/* Call with the lock held. */
static int
ring_pop(struct ring *r,
	 int flags)
	__must_hold(&r->lock)
{
	if (r) {
		ring_free(r);
	}
}

static void ring_free(struct ring *r) { kfree(r); }

SYSCALL_DEFINE1(ring_enter, int, fd)
{
	return ring_pop(0, 0);
}
`;
const tree = { sources: new Set(["net/ring.c"]), read: async () => RING, filesDefining: async () => ["net/ring.c"] };
const stack = (kind: StackKind, file: string | undefined, ...names: string[]): Stack => ({
  kind,
  label: "",
  frames: names.map((name) => ({ function: name, file, line: 1, inline: false, noise: false })),
});

test("finds functions by name, with their comments, the top of every stack first", async () => {
  const stacks = [
    stack("crash", "/build/linux/net/ring.c", "ring_pop", "__x64_sys_ring_enter"),
    stack("free", undefined, "ring_free"),
  ];
  const excerpts = await readStackSource(stacks, tree, 1000);
  expect(excerpts.map(({ first, last }) => [first, last])).toEqual([
    [203, 212],
    [214, 214],
    [216, 219],
  ]);
  expect(await readStackSource(stacks, tree, 75)).toHaveLength(2);
});
