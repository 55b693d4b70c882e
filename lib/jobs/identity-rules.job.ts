import { applyIdentityRules, areClustersOutdated } from "@/lib/services/identity/outdated-clusters";
import type { Job } from "./job";

/** Derives stored clusters again after an upgrade that changed how they are derived. */
export const job: Job = {
  due: async ({ db }) => ((await areClustersOutdated(db)) ? ["all"] : []),
  run: (_, { db, signal }) => applyIdentityRules(db, signal),
};
