import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { drain } from "@/lib/testing/fake-site";
import { scratchRepository } from "@/lib/testing/git-repository";
import { scratchFolder } from "@/lib/testing/scratch";
import { syncPublicInbox } from "./public-inbox";

async function messages(path: string, checkpoints = new Map<string, string>(), since?: Date) {
  const items = await drain(syncPublicInbox(path, checkpoints, since), checkpoints);
  return items.map((item) => (item.kind === "message" ? item.bytes.toString() : item));
}

it("reads epochs in order, and then only new messages", async () => {
  const [older, newer] = [scratchRepository(), scratchRepository()];
  const inbox = scratchFolder();
  mkdirSync(join(inbox, "git"));
  symlinkSync(join(older.folder, ".git"), join(inbox, "git/2.git"));
  symlinkSync(join(newer.folder, ".git"), join(inbox, "git/10.git"));
  older.commit("one", { m: "one\n" });
  const checkpoints = new Map<string, string>();
  expect(await messages(inbox, checkpoints)).toEqual(["one\n"]);
  older.commit("two", { m: "twö\n\n" });
  newer.commit("three", { m: "three" });
  expect(await messages(inbox, checkpoints)).toEqual(["twö\n\n", "three"]);
  expect(await messages(inbox, checkpoints)).toEqual([]);
});

it("reads the version 1 layout, and takes a removal for no message", async () => {
  const inbox = scratchRepository();
  inbox.commit("one", { [`ab/${"c".repeat(38)}`]: "one" });
  inbox.commit("rm", { d: "spam" });
  expect(await messages(inbox.folder)).toEqual(["one"]);
});

it("leaves out what arrived before the given day", async () => {
  const inbox = scratchRepository();
  inbox.commit("old", { m: "old" }, "2025-01-01T00:00:00Z");
  inbox.commit("new", { m: "new" }, "2026-02-01T00:00:00Z");
  expect(await messages(inbox.folder, new Map(), new Date("2026-01-01"))).toEqual(["new"]);
});

it("starts again when history was rewritten", async () => {
  const inbox = scratchRepository();
  inbox.commit("one", { m: "one" });
  const checkpoints = new Map<string, string>();
  await messages(inbox.folder, checkpoints);
  for (const epoch of checkpoints.keys()) checkpoints.set(epoch, "f".repeat(40));
  expect(await messages(inbox.folder, checkpoints)).toEqual(["one"]);
});

it("refuses a folder that is no inbox", async () => {
  await expect(messages(scratchFolder())).rejects.toThrow("is not a public-inbox");
  await expect(messages(join(scratchFolder(), "missing"))).rejects.toThrow("is not a folder");
});
