import { expect, it } from "vitest";
import { isBareApproval } from "./trailers";

const TAG = "Reviewed-by: Rex Reviewer <rex@example.org>";

it.each([
  [TAG, true],
  [`Looks good to me.\n\n${TAG}\n\nThanks,\nRex`, true],
  [`${TAG}\n\nNit: a typo.`, false],
  [`${TAG} # only the header`, false],
  [`This looks good to you?\n${TAG}`, false],
  ["Nacked-by: Rex Reviewer <rex@example.org>", false],
  ["Thanks", false],
])("tells whether %j only approves", (text, expected) => {
  expect(isBareApproval(text, "Rex Reviewer")).toBe(expected);
});
