import { expect, test } from "vitest";
import { demangle } from "./demangle";

test.each([
  ["_RNvNtCs1a_5tally5count4bump", "tally::count::bump"],
  ["_RNvMNtCs1a_5tally5countNtB2_7Counter4bump", "<tally::count::Counter>::bump"],
  [
    "_RNvXCs1a_5tallyNtB2_5TallyNtNtCs2b_6kernel4file10Operations4read",
    "<tally::Tally as kernel::file::Operations>::read",
  ],
  ["_RNCNvCs1a_5tally4init0B3_", "tally::init::{closure#0}"],
  ["_RINvCs1a_5tally3sumRShKj4_EB2_", "tally::sum::<&[u8], 4>"],
  ["_RINvCs1a_5tally4callFmEbTaEE", "tally::call::<fn(u32) -> bool, (i8,)>"],
])("%s", (symbol, name) => {
  expect(demangle(symbol)).toBe(name);
});

test.each(["vfs_read", "_Read_lock", "_RNvNtCs1a_5tally5cou", "_RB_", "_RINvB_B_E"])(
  "%s is left as it is",
  (symbol) => {
    expect(demangle(symbol)).toBe(symbol);
  },
);
