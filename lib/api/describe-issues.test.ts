import { expect, it } from "vitest";
import { z } from "zod";
import { describeIssues } from "./describe-issues";

it("names fields for a program, and speaks in words to a person", () => {
  const schema = z.object({
    hourlyRate: z.number().max(9),
    frames: z.array(z.string().regex(/^\w+$/)),
    name: z.string().min(1),
  });
  const { issues } = schema.safeParse({ hourlyRate: 10, frames: ["a b"], name: "" }).error!;
  expect(describeIssues(issues, "person")).toBe(
    "Hourly rate must be at most 9; Entry 1 of frames is not valid; Name is empty.",
  );
  expect(describeIssues(issues, "program")).toMatch(/^hourlyRate: .*; frames\.0: /);
});
