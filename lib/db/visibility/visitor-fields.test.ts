import { expect, test } from "vitest";
import { withoutAddresses } from "./visitor-fields";

test("JSON is still JSON once its addresses are hidden", () => {
  const text = JSON.stringify(["from\nada@example.org", "\u0001bo@example.org", "\\cy@example.org"]);
  expect(JSON.parse(withoutAddresses(text))).toEqual([
    "from\n(address hidden)",
    "\u0001(address hidden)",
    "\\(address hidden)",
  ]);
});
