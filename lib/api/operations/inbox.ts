import { z } from "zod";
import { atomFeed } from "@/lib/activity/news-text";
import { itemsField } from "@/lib/services/activity/items";
import { dateField, idField, listField } from "@/lib/services/fields";
import { readFeed, replaceFeed } from "@/lib/services/inbox/digest";
import { inboxQuerySchema, readInbox } from "@/lib/services/inbox/inbox";
import { markSeen, unmarkSeen } from "@/lib/services/inbox/news";
import { snoozeClusters } from "@/lib/services/inbox/put-aside";
import { search } from "@/lib/services/search/search";
import { download, operation } from "../operation";

export const getInbox = operation("GET /inbox", {
  summary: "Read your inbox",
  access: "viewer",
  input: inboxQuerySchema,
  run: (query, { db, actor }) => readInbox(db, actor, query),
});

export const putInboxSeen = operation("PUT /inbox/seen", {
  summary: "Mark your inbox as seen",
  access: "viewer",
  unaudited: true,
  input: z.object({
    at: dateField.nullable().describe("The inbox's `readAt`; null makes everything new again."),
    items: itemsField.optional().describe("Only these."),
  }),
  run: (input, { db, actor }) => markSeen(db, actor, input),
});

export const deleteInboxSeen = operation("DELETE /inbox/seen", {
  summary: "Undo a marking as seen",
  access: "viewer",
  unaudited: true,
  input: z.object({ seenAt: dateField.describe("As the marking answered it.") }),
  run: ({ seenAt }, { db, actor }) => unmarkSeen(db, actor, seenAt),
});

export const postFeed = operation("POST /account/feed", {
  summary: "Make a new address for your Atom feed",
  access: "viewer",
  run: (_, { db, actor }) => replaceFeed(db, actor, true),
});

export const deleteFeed = operation("DELETE /account/feed", {
  summary: "Revoke your Atom feed",
  access: "viewer",
  run: (_, { db, actor }) => replaceFeed(db, actor, false),
});

export const getFeed = operation("GET /feeds/{secret}", {
  summary: "Read a person's news as an Atom feed",
  access: "anyone",
  input: z.object({ secret: z.string().max(200) }),
  run: async ({ secret }, { db, request }) => {
    const feed = atomFeed(await readFeed(db, secret), new URL(process.env.NEXTAUTH_URL ?? request.url).origin);
    return download("oopsdesk.atom", "application/atom+xml", feed);
  },
});

export const putSnoozes = operation("PUT /inbox/snoozes", {
  summary: "Snooze or wake clusters in your inbox",
  access: "viewer",
  unaudited: true,
  input: z.object({ ids: listField(idField, 200), days: z.number().min(0).max(365).describe("0 wakes them.") }),
  run: (input, { db, actor }) => snoozeClusters(db, actor, input),
});

export const getSearch = operation("GET /search", {
  summary: "Search clusters, series and mail",
  access: "visitor",
  agents: true,
  input: z.object({ q: z.string().trim().min(1).max(600) }),
  run: ({ q }, { db, actor }) => search(db, actor, q),
});
