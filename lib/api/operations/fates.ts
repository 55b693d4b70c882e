import { z } from "zod";
import { overruleFates, overruleSchema, undoOverruling } from "@/lib/services/fates/overrule-fate";
import { idField } from "@/lib/services/fields";
import { operation } from "../operation";

export const postFateDecision = operation({
  method: "POST",
  path: "/fate-decisions",
  summary: "Overrule how one or more series ended",
  access: "maintainer",
  input: overruleSchema,
  run: (input, { db, actor }) => overruleFates(db, actor, input),
});

export const postFateDecisionUndo = operation({
  method: "POST",
  path: "/fate-decisions/{id}/undo",
  summary: "Undo an overruling of fates",
  access: "maintainer",
  input: z.object({ id: idField, seriesId: idField.optional().describe("Undo it for this series alone.") }),
  run: (input, { db, actor }) => undoOverruling(db, actor, input),
});
