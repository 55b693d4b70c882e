import { z } from "zod";
import { Spool } from "@/lib/input/spool";
import { visibilityField } from "@/lib/services/access/circles";
import { dateField, flagField } from "@/lib/services/fields";
import { listImportRuns } from "@/lib/services/import/import-runs";
import { runImport } from "@/lib/services/import/run-import";
import { pagingFields } from "@/lib/services/paging";
import { removeSample } from "@/lib/services/sample/remove-sample";
import { isSampleLoaded, loadSample } from "@/lib/services/sample/sample-set";
import { PROGRESS_MEDIA_TYPE } from "../address";
import { progressReply, type RunImport, summaryReply } from "../import-reply";
import { operation } from "../operation";
import { openUploads, receiveUploads } from "../uploads";

export const postReports = operation("POST /reports", {
  summary: "Import crash text or files",
  access: "maintainer",
  rawBody: ["text/plain", "application/octet-stream", "multipart/form-data"],
  input: z.object({
    name: z.string().max(200).default("request body").describe("What messages call a body that is not a form."),
    keepUnrecognised: flagField.default(false).describe("Keep a log even when no crash is found in it."),
    date: dateField
      .optional()
      .describe("When the crashes in plain logs happened. A fixed bug comes back only on evidence."),
    visibility: visibilityField.default("team"),
  }),
  run: async ({ name, ...options }, { db, actor, request }) => {
    const spool = new Spool();
    const uploads = await receiveUploads(request, name, spool).catch(async (error) => {
      await spool.discard();
      throw error;
    });
    const run: RunImport = (onProgress) =>
      runImport(db, actor, openUploads(uploads), { ...options, onProgress }).finally(() => spool.discard());
    return request.headers.get("accept") === PROGRESS_MEDIA_TYPE ? progressReply(run) : summaryReply(run);
  },
});

export const getImports = operation("GET /imports", {
  summary: "List past imports",
  access: "maintainer",
  input: z.object(pagingFields),
  run: (paging, { db, actor }) => listImportRuns(db, actor, paging),
});

export const getSample = operation("GET /sample", {
  summary: "See whether the sample data is loaded",
  access: "viewer",
  run: async (_, { db }) => ({ loaded: await isSampleLoaded(db) }),
});

export const postSample = operation("POST /sample", {
  summary: "Load the invented sample data",
  access: "maintainer",
  run: (_, { db }) => loadSample(db),
});

export const deleteSample = operation("DELETE /sample", {
  summary: "Remove the sample data",
  access: "maintainer",
  input: z.object({
    withWork: flagField
      .default(false)
      .describe("Also remove invented items that people recorded work on, with that work."),
  }),
  run: (input, { db }) => removeSample(db, input),
});
