import { expect, test } from "vitest";
import { abridged } from "./abridge";

test("only the longest mails give way, and their quotes go before their words", () => {
  const bodies = ["Looks good.", `${"> +\tcall();\n".repeat(5000)}This leaks.`, "word ".repeat(2_000_000)];
  const [short, quoting, huge] = abridged(
    bodies.map((body) => ({ body })),
    20_000,
  );
  expect(short).toEqual({ body: "Looks good.", isAbridged: false });
  expect(quoting).toEqual({
    body: `> [4,992 quoted lines]\n${"> +\tcall();\n".repeat(8)}This leaks.`,
    isAbridged: true,
  });
  expect(huge.body).toMatch(/^(word ?){1500,2000}\w*$/);
});
