import { byId } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { clusterLineage, GROWING_LINEAGE_LISTS } from "@/lib/services/lineage/cluster-lineage";
import { lifetimeQuerySchema, lifetimeReport } from "@/lib/services/lineage/lifetimes";
import { clearReveal, revealSchema, setReveal } from "@/lib/services/lineage/reveals";
import { listsPaged, pagingFields } from "@/lib/services/paging";
import { operation } from "../operation";

export const getLineage = operation("GET /clusters/{id}/lineage", {
  summary: "Read a cluster's lineage",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) =>
    listsPaged(await clusterLineage(db, await requireCluster(db, id)), GROWING_LINEAGE_LISTS, paging),
});

export const putReveal = operation("PUT /clusters/{id}/reveal", {
  summary: "Give a cluster's revealing date and factor",
  access: "maintainer",
  input: revealSchema,
  run: async (input, { db, actor }) => ({ changed: await setReveal(db, actor, input, "cluster") }),
});

export const deleteReveal = operation("DELETE /clusters/{id}/reveal", {
  summary: "Remove a cluster's revealing date",
  access: "maintainer",
  input: byId,
  run: ({ id }, { db }) => clearReveal(db, id),
});

export const getLifetimes = operation("GET /lifetimes", {
  summary: "Read the time to find, time to fix, D1 and D2 by subsystem",
  access: "viewer",
  input: lifetimeQuerySchema,
  run: (query, { db }) => lifetimeReport.exact(db, query),
});
