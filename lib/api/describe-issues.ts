import type { z } from "zod";

type Issue = z.core.$ZodIssue;

function forProgram({ path, message }: Issue): string {
  if (path.length === 0) return message;
  // Our own messages continue the field's name; the library's are sentences.
  return /^[a-z]/.test(message) ? `${path.join(".")} ${message}` : `${path.join(".")}: ${message}`;
}

function plainMessage(issue: Issue): string {
  if (issue.message.startsWith('"" ')) return "is empty";
  if (/^[^A-Z]/.test(issue.message) || issue.code === "custom") return issue.message;
  const unit = "origin" in issue ? ({ string: " characters", array: " entries" }[issue.origin as string] ?? "") : "";
  if (issue.code === "too_big")
    return unit ? `takes at most ${issue.maximum}${unit}` : `must be at most ${issue.maximum}`;
  if (issue.code !== "too_small") return "is not valid";
  if (!unit) return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
  return Number(issue.minimum) === 1 ? "is empty" : `needs at least ${issue.minimum}${unit}`;
}

function forPerson(issue: Issue): string {
  const name = issue.path.findLast((part) => typeof part === "string") ?? "";
  const entry = issue.path.findLast((part) => typeof part === "number");
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const label = entry === undefined ? words : `entry ${entry + 1} of ${words}`;
  const sentence = forProgram({ ...issue, path: label ? [label] : [], message: plainMessage(issue) });
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

/** A program is told the names of its fields. A person, who saw a form, is told in words. */
export function describeIssues(issues: Issue[], reader: "program" | "person"): string {
  const described = issues.slice(0, 3).map(reader === "person" ? forPerson : forProgram);
  return `${described.join("; ").replace(/\.$/, "")}.`;
}
