import { describe, expect, it } from "vitest";
import { specimenOf } from "@/lib/suggestions/specimen";
import { useAfterFreeLog as kasanLog } from "@/lib/testing/crash-logs";
import { TRACE_FILTERS, traceText } from "./trace-text";

const log = kasanLog("demo_queue_drain", { callers: ["demo_sock_close", "__x64_sys_shutdown"] });

// Trained models depend on these exact texts. To change one, add a filter with a new name.
describe("traceText", () => {
  it("says each word once", () => {
    expect(traceText(specimenOf({ log }), "words").split("\n")).toEqual([
      "kasan slab use after free read demo queue drain",
      "net core",
      "in sock close shutdown",
      "allocated create",
      "freed destroy",
    ]);
  });

  it("keeps whole function names, without machinery", () => {
    expect(traceText(specimenOf({ log }), "frames").split("\n")).toEqual([
      "in demo_queue_drain demo_sock_close shutdown",
      "allocated demo_sock_close_create",
      "freed demo_sock_close_destroy",
    ]);
  });

  it.each(TRACE_FILTERS)("%s: is the same however the log was pasted", (filter) => {
    const pasted = log.replace(/^(?=.)/gm, "> [  12.345678][ T4100] ").replaceAll("\n", "\r\n");
    expect(traceText(specimenOf({ log: pasted }), filter)).toBe(traceText(specimenOf({ log }), filter));
  });

  it.each(TRACE_FILTERS)("%s: falls back on the title, in ASCII and of bounded length", (filter) => {
    const text = traceText(specimenOf({ title: `hang é\0 ${"word_".repeat(100_000)} (2)`, log: "" }), filter);
    expect(text).toMatch(/^hang +word[ -~]{0,2000}$/);
  });
});
