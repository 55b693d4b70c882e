import { z } from "zod";
import { byId, flagField, listField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import {
  clusterMaintainers,
  findMaintainers,
  maintainersStatus,
  removeMaintainers,
} from "@/lib/services/parsing/maintainers";
import { parserStatus, startReparse } from "@/lib/services/parsing/reparse-run";
import { NOISE_FRAMES, noiseFramesField, saveNoiseFrames } from "@/lib/services/reports/noise-frames";
import { readSetting } from "@/lib/services/settings";
import { routePaths } from "@/lib/subsystem/route";
import { operation } from "../operation";

export const getClusterMaintainers = operation("GET /clusters/{id}/maintainers", {
  summary: "List the MAINTAINERS sections that cover a cluster",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db }) => ({ sections: await clusterMaintainers(db, await requireCluster(db, id)) }),
});

export const getMaintainers = operation("GET /maintainers", {
  summary: "Find the subsystems and MAINTAINERS sections of some paths",
  access: "viewer",
  input: z.object({ paths: listField(z.string().max(500), 50) }),
  run: async ({ paths }, { db }) => ({ subsystems: routePaths(paths), sections: await findMaintainers(db, paths) }),
});

export const getMaintainersStatus = operation("GET /maintainers/status", {
  summary: "See how many MAINTAINERS sections were imported, and when",
  access: "admin",
  run: (_, { db }) => maintainersStatus(db),
});

export const deleteMaintainers = operation("DELETE /maintainers", {
  summary: "Remove the imported MAINTAINERS file",
  access: "admin",
  run: (_, { db }) => removeMaintainers(db),
});

export const getNoiseFrames = operation("GET /noise-frames", {
  summary: "List the added noise frames",
  access: "viewer",
  run: async (_, { db }) => ({ frames: await readSetting(db, NOISE_FRAMES) }),
});

export const putNoiseFrames = operation("PUT /noise-frames", {
  summary: "Set the added noise frames",
  access: "admin",
  input: z.object({ frames: noiseFramesField }),
  run: ({ frames }, { db }) => saveNoiseFrames(db, frames),
});

export const getReparse = operation("GET /reparse", {
  summary: "Show the parser's version and the latest reparse",
  access: "admin",
  run: (_, { db }) => parserStatus(db),
});

export const postReparse = operation("POST /reparse", {
  summary: "Parse the stored logs again",
  access: "admin",
  input: z.object({ apply: flagField.default(false) }),
  run: ({ apply }, { db, actor }) => startReparse(db, actor, apply),
});
