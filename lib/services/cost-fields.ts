import { z } from "zod";
import { checkedMinutes, parseMinutes } from "@/lib/cost/duration";
import { parseMoney } from "@/lib/cost/money";
import { readCount } from "@/lib/csv/numbers";
import { isRefusal } from "@/lib/errors";

/** A number from a script, or text as a person types it. Absent or blank is unknown. */
function typedField<Value>(
  read: (given: string | number) => Value | null,
): z.ZodOptional<z.ZodType<Value | null, string | number | null>> {
  return z
    .union([z.number(), z.string().max(60)])
    .transform((given, context) => {
      try {
        return read(given);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        context.addIssue(error.message);
        return z.NEVER;
      }
    })
    .nullish();
}

export const minutesField = typedField((given) =>
  typeof given === "number" ? checkedMinutes(given) : parseMinutes(given),
).describe('Minutes, or text such as "1.5h" or "1h30".');

export const tokensField = typedField((given) => {
  if (typeof given === "number") return readCount(given.toFixed(6));
  return given.trim() === "" ? null : readCount(given);
});

/** Left as text, because only the settings know which currency sign is right. Read it with `parseMoney`. */
export const moneyField = typedField((given) => {
  const text = typeof given === "number" ? given.toFixed(7) : given;
  return parseMoney(text) === null ? null : text;
}).describe("An amount in the installation's currency, exact to a millionth.");

/** A model, a person or an AI reviewer. */
export const ledgerNameField = z.string().trim().min(1).max(200);
