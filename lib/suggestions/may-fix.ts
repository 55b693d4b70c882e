import { FIELD, type Field } from "./fields";
import { kindOf, type Profile } from "./profile";

function shareTerm(a: Profile, ours: Field, b: Profile, theirs: Field): boolean {
  const termsOf = ({ terms, starts }: Profile, field: Field): Int32Array =>
    terms.subarray(starts[FIELD[field]], starts[FIELD[field] + 1]);
  return termsOf(a, ours).some((term) => termsOf(b, theirs).includes(term));
}

/**
 * Most patches on a list are features and cleanups, and the trees rate any that lands in a quiet driver just after its
 * crash. To be worth a person's time, it must quote the crash, or speak of a fault and share more than a file with it.
 */
export function mayFix(patch: Profile, bug: Profile): boolean {
  if (kindOf(bug) === "words" || shareTerm(patch, "stack", bug, "stack")) return true;
  const isInContact =
    shareTerm(patch, "changed", bug, "functions") ||
    shareTerm(patch, "named", bug, "functions") ||
    shareTerm(patch, "symptoms", bug, "symptoms");
  return isInContact && patch.facts.trouble > 0;
}
