import { expect, it } from "vitest";
import { aiDisclosures, readAssistant } from "./disclosure";
import { readSyzbotIds } from "./syzbot-ids";
import { fixedCommits, readTrailers } from "./trailers";

it.each([
  ["Assisted-by: LLM coccinelle", true],
  ["Assisted-by: some_agent_2000", true],
  ["Co-Authored-By: Claude Opus <noreply@anthropic.com>", true],
  ["Assisted-by: Rex Reviewer <rex@example.org>", false],
  ["Assisted-by: coccinelle sparse", false],
  ["Co-developed-by: Claude Example <claude@example.org>", false],
  ["Generated-by: scripts/coccinelle/api/alloc.cocci", false],
  ["> Assisted-by: LLM", false],
  ["An AI reviewer found this.", false],
])("%s discloses AI use: %s", (line, expected) => {
  expect(aiDisclosures(readTrailers(line)).length > 0).toBe(expected);
});

it.each([
  ["LLM coccinelle sparse", null, null, ["coccinelle", "sparse"]],
  ["Big Agent:model-4.7 [qemu]", "Big Agent", "model-4.7", ["qemu"]],
  ["agent (model-4)", "agent", "model-4", []],
  ["Agent <model-4>", "Agent", "model-4", []],
  ["Agent <noreply@example.org>", "Agent", null, []],
  ["syzbot", "syzbot", null, []],
])("reads the assistant %s", (value, agent, model, tools) => {
  expect(readAssistant(value)).toEqual({ agent, model, tools });
});

it("reads syzbot ids and fixed commits", () => {
  const [extid, id] = ["ab".repeat(10), "cd".repeat(20)];
  const text = `See https://syzkaller.appspot.com/bug?id=${id}\nNot syzbot+ci${extid}@x\nReported-by: syzbot+${extid}@syzkaller.appspotmail.com\nFixes: 0123456789AB ("a: b")`;
  expect(readSyzbotIds(text, readTrailers(text))).toEqual([extid, id]);
  expect(fixedCommits(readTrailers(text))).toEqual([{ hash: "0123456789ab", title: "a: b" }]);
});
