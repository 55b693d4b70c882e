import { expect, test } from "vitest";
import { pairWithForwards } from "./forwarded-requests";

// A letter is a request with that patch, "!" an answer, and "." a day of silence.
test.each([
  ["a!b!", "ab"],
  ["aa!!", "aa"],
  ["ab!!c!", "??c"],
  ["ab!c!!", "???"],
  ["a...b!", "b"],
  ["!a", "?"],
])("%s", (story, paired) => {
  let now = 0;
  const events = [...story].map((identity) => {
    now += identity === "." ? 86_400_000 : 60_000;
    return { identity, sentAt: new Date(now), ranAt: new Date(now) };
  });
  const answers = events.filter(({ identity }) => identity === "!");
  const pairs = pairWithForwards(
    events.filter(({ identity }) => /\w/.test(identity)),
    answers,
  );
  expect(answers.map((answer) => pairs.get(answer)?.identity ?? "?").join("")).toBe(paired);
});
