import { expect, it } from "vitest";
import { blamedCommit, namedCommits, namedFunctions } from "./named-code";

it("takes called and printing functions, and no attribute", () => {
  const text = "It is __aligned(4), so widget_send() fails:\n[  3.200] widget_read_callback: short packet";
  expect(namedFunctions("widget: nothing is sent", text)).toEqual(["widget_send", "widget_read_callback"]);
});

it("takes commits from prose and links, and no address from a dump", () => {
  const text =
    "RAX: ffff8880123abc00\nSee commit 0123456789ab. Caused by\nhttps://git.kernel.org/stable/c/abcdef0123456789";
  expect(namedCommits(text).map(({ hash }) => hash)).toEqual(["0123456789ab", "abcdef0123456789"]);
  expect(blamedCommit(text)?.hash).toBe("abcdef0123456789");
});
