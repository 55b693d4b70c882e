import { z } from "zod";
import { idField } from "@/lib/services/fields";
import { deleteItem, deletionSchema, removalFields } from "@/lib/services/removal/delete-item";
import { undoImport } from "@/lib/services/removal/undo-import";
import { operation } from "../operation";

export const postImportUndo = operation("POST /imports/{id}/undo", {
  summary: "Undo an import",
  access: "maintainer",
  input: z.object({ id: idField, ...removalFields }),
  run: (input, { db, actor }) => undoImport(db, actor, input),
});

export const deleteReport = operation("DELETE /reports/{id}", {
  summary: "Delete a report and its log",
  access: "admin",
  input: deletionSchema.extend({ id: idField }),
  run: ({ id, ...options }, { db, actor }) => deleteItem(db, actor, { kind: "report", id }, options),
});

export const deleteBug = operation("DELETE /bugs/{id}", {
  summary: "Delete a bug and its reports",
  access: "admin",
  input: deletionSchema.extend({ id: idField }),
  run: ({ id, ...options }, { db, actor }) => deleteItem(db, actor, { kind: "bug", id }, options),
});

export const deleteMail = operation("DELETE /mail/{messageId}", {
  summary: "Delete a mail",
  access: "admin",
  input: deletionSchema.extend({ messageId: z.string().max(1000).describe("Its Message-ID.") }),
  run: ({ messageId, ...options }, { db, actor }) =>
    deleteItem(db, actor, { kind: "mail", messageId: messageId.replace(/^<|>$/g, "") }, options),
});
