import { z } from "zod";
import { addNote, listActivity, noteTextField, removeNote } from "@/lib/services/activity/activity";
import { assign, assignmentsSchema, listTeam, watch, watchesSchema } from "@/lib/services/activity/involvement";
import type { Item } from "@/lib/services/activity/items";
import { idField } from "@/lib/services/fields";
import { pageFrom, pagingFields } from "@/lib/services/paging";
import { type Operation, operation } from "../operation";

const PATHS = { cluster: "/clusters/{id}", series: "/series/{id}" };

function activityOf(kind: Item["kind"]): Operation {
  return operation({
    method: "GET",
    path: `${PATHS[kind]}/activity`,
    summary: `List what has happened to a ${kind}`,
    access: "viewer",
    input: z.object({ id: idField, ...pagingFields }),
    run: ({ id, ...paging }, { db }) => listActivity(db, { kind, id }, paging),
  });
}

function noteOn(kind: Item["kind"]): Operation {
  return operation({
    method: "POST",
    path: `${PATHS[kind]}/notes`,
    summary: `Add a note to a ${kind}`,
    access: "maintainer",
    records: true,
    // The note is its own record, and its words must go when it is removed.
    unaudited: true,
    input: z.object({ id: idField, text: noteTextField }),
    run: ({ id, text }, { db, actor }) => addNote(db, actor, { kind, id }, text),
  });
}

export const getClusterActivity = activityOf("cluster");
export const getSeriesActivity = activityOf("series");
export const postClusterNote = noteOn("cluster");
export const postSeriesNote = noteOn("series");

export const deleteNote = operation({
  method: "DELETE",
  path: "/notes/{id}",
  summary: "Remove a note",
  access: "maintainer",
  input: z.object({ id: idField }),
  run: ({ id }, { db, actor }) => removeNote(db, actor, id),
});

export const getTeam = operation({
  method: "GET",
  path: "/team",
  summary: "List the people who can be assigned",
  access: "viewer",
  input: z.object(pagingFields),
  run: async (paging, { db }) => pageFrom(await listTeam(db), paging),
});

export const putAssignments = operation({
  method: "PUT",
  path: "/assignments",
  summary: "Assign clusters and series",
  access: "maintainer",
  input: assignmentsSchema,
  run: (input, { db, actor }) => assign(db, actor, input),
});

export const putWatches = operation({
  method: "PUT",
  path: "/watches",
  summary: "Watch clusters and series, or stop",
  access: "viewer",
  unaudited: true,
  input: watchesSchema,
  run: (input, { db, actor }) => watch(db, actor, input),
});
