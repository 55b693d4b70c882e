import { consultTree, isConsultationDue } from "@/lib/services/lineage/consult-tree";
import type { Job } from "./job";

export const job: Job = {
  due: async ({ db }) => ((await isConsultationDue(db)) ? ["all"] : []),
  run: (_, { db, signal }) => consultTree(db, signal),
};
