import { expect, test } from "vitest";
import { alternativeTitles, classifyTitle } from "./classify-title";

test.each([
  ["KASAN: use-after-free Write in tern_up (3)", "use-after-free", 100, "tern_up"],
  ["KASAN: slab-out-of-bounds Read in tern_up", "out-of-bounds", 80, "tern_up"],
  ["KASAN: double-free or invalid-free in tern_up", "invalid-free", 90, "tern_up"],
  ["linux-next boot error: WARNING in tern_up/usb_submit_urb", "warning", 28, "tern_up"],
  ["WARNING in tern_unlock", "warning", 28, "tern_unlock"],
  ["WARNING in tern_soft_lockup_check", "warning", 28, "tern_soft_lockup_check"],
  ["KCSAN: data-race in tern_up / tern_down", "data-race", 38, "tern_up"],
  ["kernel BUG at net/tern/link.c:LINE!", "kernel-bug", 48, null],
  ["suspicious RCU usage at net/tern/link.c:LINE", "rcu-usage", 31, null],
  ["INFO: task hung in corrupted", "hung-task", 18, null],
  [
    "attempt to add with overflow in <tally::Tally as kernel::Ops>::read",
    "rust-panic",
    47,
    "<tally::Tally as kernel::Ops>::read",
  ],
  ["no output from test machine (2)", "lost-machine", 8, null],
  ["something new", "other", 10, null],
])("%s", (title, type, impact, name) => {
  expect(classifyTitle(title)).toEqual({ type, impact, function: name });
});

test("only a title that names a function has alternatives", () => {
  expect(alternativeTitles("BUG: soft lockup in tern_up (2)")).toEqual(["stall in tern_up"]);
  expect(alternativeTitles("general protection fault in corrupted")).toEqual([]);
  expect(alternativeTitles("WARNING in tern_up")).toEqual([]);
});
