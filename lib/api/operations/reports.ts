import { z } from "zod";
import { byId, idField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { bugThreads, messageText, threadOf, unsureMail } from "@/lib/services/mail/mail-threads";
import { answerMail, describeBug, descriptionSchema } from "@/lib/services/mail/report-bug";
import { draftReporterReply } from "@/lib/services/mail/reporter-reply";
import { pagingFields } from "@/lib/services/paging";
import { operation } from "../operation";

export const postBug = operation("POST /bugs", {
  summary: "Report a bug in words",
  access: "maintainer",
  input: descriptionSchema,
  run: (input, { db, actor }) => describeBug(db, actor, input),
});

export const getClusterMail = operation("GET /clusters/{id}/mail", {
  summary: "List the mail that reported a cluster's bugs, with its replies",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => bugThreads(db, (await requireCluster(db, id)).bugIds, paging),
});

export const getReporterReply = operation("GET /clusters/{id}/reporter-reply", {
  summary: "Draft a reply to a cluster's reporter",
  access: "maintainer",
  input: byId,
  run: async ({ id }, { db, actor }) => draftReporterReply(db, actor, await requireCluster(db, id)),
});

export const getThread = operation("GET /threads/{id}", {
  summary: "Read the thread that a mail is in",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: ({ id, ...paging }, { db }) => threadOf(db, id, paging),
});

export const getMessage = operation("GET /messages/{id}", {
  summary: "Read one mail's text",
  access: "viewer",
  input: byId,
  run: ({ id }, { db }) => messageText(db, id),
});

export const getPossibleReports = operation("GET /possible-reports", {
  summary: "List the mail that may report a bug",
  access: "viewer",
  input: z.object(pagingFields),
  run: (paging, { db }) => unsureMail(db, paging),
});

export const postThreadAnswer = operation("POST /threads/{id}/answer", {
  summary: "Say whether a mail reports a bug",
  access: "maintainer",
  input: z.object({ id: idField, isReport: z.boolean() }),
  run: ({ id, isReport }, { db }) => answerMail(db, id, isReport),
});
