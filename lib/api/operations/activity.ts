import { z } from "zod";
import { addNote, listActivity, noteTextField, removeNote } from "@/lib/services/activity/activity";
import { assign, assignmentsSchema, listTeam, watch, watchesSchema } from "@/lib/services/activity/involvement";
import { byId, idField } from "@/lib/services/fields";
import { pageFrom, pagingFields } from "@/lib/services/paging";
import { operation } from "../operation";

const activityInput = byId.extend(pagingFields);

export const getClusterActivity = operation("GET /clusters/{id}/activity", {
  summary: "List what has happened to a cluster",
  access: "viewer",
  input: activityInput,
  run: ({ id, ...paging }, { db }) => listActivity(db, { kind: "cluster", id }, paging),
});

export const getSeriesActivity = operation("GET /series/{id}/activity", {
  summary: "List what has happened to a series",
  access: "viewer",
  input: activityInput,
  run: ({ id, ...paging }, { db }) => listActivity(db, { kind: "series", id }, paging),
});

const addingNote = {
  access: "maintainer",
  records: true,
  // The note is its own record, and its words must go when it is removed.
  unaudited: true,
  input: z.object({ id: idField, text: noteTextField }),
} as const;

export const postClusterNote = operation("POST /clusters/{id}/notes", {
  ...addingNote,
  summary: "Add a note to a cluster",
  run: ({ id, text }, { db, actor }) => addNote(db, actor, { kind: "cluster", id }, text),
});

export const postSeriesNote = operation("POST /series/{id}/notes", {
  ...addingNote,
  summary: "Add a note to a series",
  run: ({ id, text }, { db, actor }) => addNote(db, actor, { kind: "series", id }, text),
});

export const deleteNote = operation("DELETE /notes/{id}", {
  summary: "Remove a note",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => removeNote(db, actor, id),
});

export const getTeam = operation("GET /team", {
  summary: "List the people who can be assigned",
  access: "viewer",
  input: z.object(pagingFields),
  run: async (paging, { db }) => pageFrom(await listTeam(db), paging),
});

export const putAssignments = operation("PUT /assignments", {
  summary: "Assign clusters and series",
  access: "maintainer",
  input: assignmentsSchema,
  run: (input, { db, actor }) => assign(db, actor, input),
});

export const putWatches = operation("PUT /watches", {
  summary: "Watch clusters and series, or stop",
  access: "viewer",
  unaudited: true,
  input: watchesSchema,
  run: (input, { db, actor }) => watch(db, actor, input),
});
