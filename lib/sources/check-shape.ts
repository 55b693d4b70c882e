import type { z } from "zod";
import { Refusal } from "@/lib/errors";

/** Checks an outside JSON value, naming the first field that is wrong. `what` reads like "a syzbot bug". */
export function checkShape<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.length ? `"${issue.path.join(".")}": ` : "";
  throw new Refusal("invalid_input", `This is not ${what}. ${field}${issue?.message}.`);
}
