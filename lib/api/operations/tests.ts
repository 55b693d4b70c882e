import { z } from "zod";
import { readFrameSource } from "@/lib/services/clusters/frame-source";
import { byId, idField } from "@/lib/services/fields";
import { readSetting, writeSetting } from "@/lib/services/settings";
import { addReproducer, fetchReproducer, reproducerFields } from "@/lib/services/sources/complete-reproducers";
import { AGENT_TEST_LIMIT, requestRivalTests, requestTest, stopTest } from "@/lib/services/test-jobs/queue-tests";
import { readTest } from "@/lib/services/test-jobs/read-tests";
import { operation } from "../operation";

export const postCandidateTest = operation("POST /clusters/{id}/candidates/{postingId}/tests", {
  summary: "Queue a test of a candidate on the cluster's reproducers",
  access: "maintainer",
  agents: true,
  input: byId.extend({ postingId: idField }),
  run: (input, { db, actor }) => requestTest(db, actor, input),
});

export const postRivalTests = operation("POST /clusters/{id}/tests", {
  summary: "Queue a test of every candidate of a cluster",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => requestRivalTests(db, actor, id),
});

export const getTest = operation("GET /tests/{id}", {
  summary: "Read a queued test's state, steps and result",
  access: "viewer",
  agents: true,
  input: byId,
  run: ({ id }, { db }) => readTest(db, id),
});

export const postTestStop = operation("POST /tests/{id}/stop", {
  summary: "Stop a test",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db, actor }) => stopTest(db, actor, id),
});

export const getAgentTestLimit = operation("GET /settings/agent-tests", {
  summary: "Read how many tests an agent may have under way",
  access: "admin",
  run: async (_, { db }) => ({ limit: await readSetting(db, AGENT_TEST_LIMIT) }),
});

export const putAgentTestLimit = operation("PUT /settings/agent-tests", {
  summary: "Set how many tests an agent may have under way",
  access: "admin",
  input: z.object({ limit: AGENT_TEST_LIMIT.schema }),
  before: async (_, { db }) => ({ limit: await readSetting(db, AGENT_TEST_LIMIT) }),
  run: async ({ limit }, { db }) => {
    await writeSetting(db, AGENT_TEST_LIMIT, limit);
    return { limit };
  },
});

export const postReproducer = operation("POST /bugs/{id}/reproducers", {
  summary: "Add a C reproducer and its kernel config to a bug",
  access: "maintainer",
  input: byId.extend(reproducerFields),
  run: (input, { db }) => addReproducer(db, input),
});

export const postReproducerFetch = operation("POST /reproducers/{id}/fetch", {
  summary: "Fetch a linked reproducer and its config",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db }) => fetchReproducer(db, id),
});

export const getFrameSource = operation("GET /reports/{id}/source", {
  summary: "Read the source around a frame of a report",
  access: "viewer",
  input: byId.extend({ file: z.string().min(1).max(300), line: idField }),
  run: (input, { db }) => readFrameSource(db, input),
});
