import { expect, test } from "vitest";
import type { DeskCheck } from "./judge";
import { patchworkChecks } from "./patchwork-checks";

test("msgid is as Patchwork's filter takes it, which adds the angle brackets itself", () => {
  const check = { gates: [{ name: "size", status: "pass", summary: "Small.", evidence: [] }] } as unknown as DeskCheck;
  expect(patchworkChecks(check, [{ index: 1, messageId: "p@example.org" }])).toMatchObject([
    { msgid: "p@example.org" },
  ]);
});
