import { expect, test } from "vitest";
import { disclosureOf, fixingPatches } from "./fixing-patches";

const fix = { commitMessage: "Reported-by: syzbot+0123abcd@syzkaller.appspotmail.com" };
const other = { commitMessage: "Assisted-by: Widget:5.1" };

test("a model that helped with another patch of a pull request gets no credit for the fix", () => {
  expect(disclosureOf(fixingPatches([other, fix], ["0123abcd"]))).toEqual({ disclosed: false, model: null });
  expect(disclosureOf(fixingPatches([other, fix], []))).toEqual({ disclosed: true, model: "Widget-5.1" });
});
