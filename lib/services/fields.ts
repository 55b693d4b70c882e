import { z } from "zod";
import { parseIsoDate } from "@/lib/text/dates";

// Fields that read alike from a JSON body, a query string and a form.

export const idField = z.coerce.number({ error: "must be a number" }).int().min(1).max(2_147_483_647);

export const byId = z.object({ id: idField });

export const flagField = z.union([z.boolean(), z.stringbool()], { error: "must be true or false" });

export const dateField = z.string().transform((text, context) => {
  const date = parseIsoDate(text);
  if (!date) context.addIssue("must be a date such as 2026-03-14");
  return date ?? z.NEVER;
});

export const noteField = z.string().trim().max(2000).optional();

export const subsystemField = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.+-]{0,59}$/, "must be a short name such as net or ext4");

/** A list, or one text with commas or spaces between its items. */
export function listField<Item extends z.ZodType>(item: Item, most = 100): z.ZodType<z.output<Item>[]> {
  const split = (value: unknown): unknown =>
    typeof value === "string" ? value.split(/[\s,]+/).filter(Boolean) : value;
  return z.preprocess(split, z.array(item).max(most));
}
