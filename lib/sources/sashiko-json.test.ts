import { expect, test } from "vitest";
import { isSashikoJson, readSashikoJson } from "./sashiko-json";

const findings = [
  { problem: "The length is read before it is checked.", severity: "High", severity_explanation: "Remote input." },
  { problem: "The lock leaks.", severity: 1, preexisting: true, locations: [{ file: "net/frob.c", line: 12 }] },
];
const review = {
  id: 7,
  patch_id: 70,
  created_at: 1_778_000_000,
  inline_review: "commit 123\nAuthor: A\n\nnet: frob: check the length\n",
  output: JSON.stringify({ findings }),
  tokens_in: 900,
  tokens_out: 50,
  tokens_cached: 800,
};
const patchset = (...reviews) => ({
  message_id: "cover@example.org",
  model_name: "acme-large",
  patches: [{ id: 70, message_id: "one@example.org", part_index: 1 }],
  reviews,
});

test("a patchset's reviews are joined to their patches, and skipped ones are left out", () => {
  const document = patchset(review, { id: 8, patch_id: 71, status: "Skipped", output: null, tokens_in: null });
  expect(isSashikoJson(JSON.stringify(document))).toBe(true);
  expect(readSashikoJson(document)).toMatchObject({
    problems: [],
    reviews: [
      {
        messageId: "one@example.org",
        model: "acme-large",
        tokens: { input: 900, output: 50, cached: 800 },
        claims: [
          { severity: "high", preExisting: false, detail: "Remote input." },
          { severity: "low", preExisting: true, file: "net/frob.c", line: 12 },
        ],
      },
    ],
  });
});

test("a review saved alone has the same key, and only its title to go by", () => {
  const [alone] = readSashikoJson(review).reviews;
  expect(alone).toMatchObject({ key: readSashikoJson(patchset(review)).reviews[0].key, messageId: null });
  expect(alone.openingLines).toContain("net: frob: check the length");
});

test("a damaged review is named, and the rest are read", () => {
  const odd = { ...review, output: JSON.stringify({ findings: [{ problem: "x", severity: "dire" }] }) };
  const { reviews, problems } = readSashikoJson(patchset({ ...review, output: "{" }, odd, review));
  expect(reviews).toHaveLength(1);
  expect(problems).toEqual([
    expect.stringMatching(/^Review 1: its output is not JSON/),
    expect.stringMatching(/^Review 2: findings\.0\.severity/),
  ]);
});

test("the claude-cli provider's input leaves out cached tokens, which the ledger counts as input", () => {
  const inputOf = (more) => readSashikoJson(patchset({ ...review, ...more })).reviews[0].tokens.input;
  expect([{}, { provider: "claude-cli" }, { tokens_in: 9 }].map(inputOf)).toEqual([900, 1700, 809]);
});
