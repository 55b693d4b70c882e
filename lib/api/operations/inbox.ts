import { z } from "zod";
import { dateField, idField, listField } from "@/lib/services/fields";
import { inboxQuerySchema, readInbox } from "@/lib/services/inbox/inbox";
import { markInboxSeen, snoozeClusters } from "@/lib/services/inbox/put-aside";
import { search } from "@/lib/services/search/search";
import { operation } from "../operation";

export const getInbox = operation({
  method: "GET",
  path: "/inbox",
  summary: "Read your inbox",
  access: "viewer",
  input: inboxQuerySchema,
  run: (query, { db, actor }) => readInbox(db, actor, query),
});

export const putInboxSeen = operation({
  method: "PUT",
  path: "/inbox/seen",
  summary: "Mark your inbox as seen",
  access: "viewer",
  unaudited: true,
  input: z.object({ at: dateField.nullable().describe("The inbox's `readAt`; null makes everything new again.") }),
  run: ({ at }, { db, actor }) => markInboxSeen(db, actor, at),
});

export const putSnoozes = operation({
  method: "PUT",
  path: "/inbox/snoozes",
  summary: "Snooze or wake clusters in your inbox",
  access: "viewer",
  unaudited: true,
  input: z.object({ ids: listField(idField, 200), days: z.number().min(0).max(365).describe("0 wakes them.") }),
  run: (input, { db, actor }) => snoozeClusters(db, actor, input),
});

export const getSearch = operation({
  method: "GET",
  path: "/search",
  summary: "Search clusters, series and mail",
  access: "visitor",
  input: z.object({ q: z.string().trim().min(1).max(600) }),
  run: ({ q }, { db, actor }) => search(db, actor, q),
});
