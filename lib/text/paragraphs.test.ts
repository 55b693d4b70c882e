import { expect, it } from "vitest";
import { paragraphsOf } from "./paragraphs";

it("unwraps prose and list items", () => {
  expect(paragraphsOf("The timer fires.  It reads\nfreed memory.\n\n \n- Cancel it\n  first.\n- Then free.\n")).toEqual(
    [
      { text: "The timer fires.  It reads freed memory.", isLaidOut: false },
      { text: "- Cancel it first.\n- Then free.", isLaidOut: false },
    ],
  );
});

it.each([
  ["a race diagram", "CPU0          CPU1\nkfree(widget)\n              widget->state"],
  ["columns set with tabs", "close()\ttimer()\nfree()\tuse()"],
  ["a ruled heading", "Task\n--------\nwidget_open"],
  ["a stack trace", "Call Trace:\n widget_read+0x10/0x20\n vfs_read+0x30/0x40"],
  ["indented code", "\tput(widget);\n\treturn 0;"],
])("keeps the lines of %s", (_name, text) => {
  expect(paragraphsOf(`Why:\n\n${text}\n`)[1]).toEqual({ text, isLaidOut: true });
});
