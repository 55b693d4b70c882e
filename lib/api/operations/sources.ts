import { z } from "zod";
import { byId, flagField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { listsPaged, pagingFields } from "@/lib/services/paging";
import { listConflicts } from "@/lib/services/sources/conflicts";
import {
  listSources,
  removeSource,
  requestRun,
  saveSource,
  scheduleSource,
  stopSource,
} from "@/lib/services/sources/manage-sources";
import { listManagers, managerConsoleLog } from "@/lib/services/sources/manager-calls";
import { listReproducers, reproducerFile } from "@/lib/services/sources/reproducers";
import { intervalField, sourceInputSchema } from "@/lib/services/sources/source-input";
import { download, operation } from "../operation";

export const getSources = operation("GET /sources", {
  summary: "List the sources, and the syz-managers that report here",
  access: "admin",
  input: z.object(pagingFields),
  run: async (paging, { db }) => {
    const managers = await listManagers(db, { all: true });
    return listsPaged({ sources: await listSources(db), managers }, ["sources", "managers"], paging);
  },
});

export const postSource = operation("POST /sources", {
  summary: "Add a source and start reading it",
  access: "admin",
  input: sourceInputSchema,
  run: async (input, { db, actor }) => requestRun(db, (await saveSource(db, input, actor)).id),
});

export const patchSource = operation("PATCH /sources/{id}", {
  summary: "Change a source's schedule",
  access: "admin",
  input: byId.extend({ intervalMinutes: intervalField }),
  run: ({ id, intervalMinutes }, { db }) => scheduleSource(db, id, intervalMinutes),
});

export const postSourceRun = operation("POST /sources/{id}/run", {
  summary: "Read a source now",
  access: "admin",
  input: byId.extend({ fromStart: flagField.optional().describe("Read everything again, not only what is new.") }),
  run: ({ id, fromStart }, { db }) => requestRun(db, id, fromStart),
});

export const postSourceStop = operation("POST /sources/{id}/stop", {
  summary: "Stop reading a source until its next run",
  access: "admin",
  input: byId,
  run: ({ id }, { db }) => stopSource(db, id),
});

export const deleteSource = operation("DELETE /sources/{id}", {
  summary: "Remove a source, keeping what it brought in",
  access: "admin",
  input: byId,
  run: ({ id }, { db }) => removeSource(db, id),
});

export const getConflicts = operation("GET /clusters/{id}/conflicts", {
  summary: "List where sources disagree with decisions about a cluster",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) =>
    listsPaged({ conflicts: await listConflicts(db, await requireCluster(db, id)) }, ["conflicts"], paging),
});

export const getReproducers = operation("GET /clusters/{id}/reproducers", {
  summary: "List the reproducers of all bugs in a cluster",
  access: "viewer",
  agents: true,
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => {
    const { bugIds } = await requireCluster(db, id);
    const found = await listReproducers(db, bugIds, { allLogs: true });
    return listsPaged(found, ["reproducers", "consoleLogs"], paging);
  },
});

export const getReproducerFile = operation("GET /reproducers/{id}/{part}", {
  summary: "Download a reproducer's program or kernel config",
  access: "viewer",
  agents: true,
  input: byId.extend({ part: z.enum(["program", "config"]) }),
  run: async ({ id, part }, { db }) => {
    const { name, text } = await reproducerFile(db, id, part);
    return download(name, "text/plain", text);
  },
});

export const getConsoleLog = operation("GET /console-logs/{id}", {
  summary: "Download the console log that a syz-manager sent with a crash",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db }) => download(`console-${id}.log`, "text/plain", await managerConsoleLog(db, id)),
});
