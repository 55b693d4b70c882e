import { orNotFound } from "@/lib/errors";
import { clustersAsCsv } from "@/lib/services/clusters/cluster-csv";
import { clusterQuerySchema, listClusters } from "@/lib/services/clusters/list-clusters";
import { clusterMembers } from "@/lib/services/clusters/members";
import { findReport, listReports, readLog } from "@/lib/services/clusters/reports";
import { decisionHistory } from "@/lib/services/decisions/history";
import { byId } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { listsPaged, pagingFields } from "@/lib/services/paging";
import { download, operation } from "../operation";

export const getClusters = operation("GET /clusters", {
  summary: "List and search clusters",
  access: "visitor",
  input: clusterQuerySchema,
  run: (query, { db }) => listClusters(db, query),
});

export const getClustersCsv = operation("GET /clusters.csv", {
  summary: "Export the clusters that pass a filter",
  access: "viewer",
  input: clusterQuerySchema,
  run: async (query, { db }) => download("clusters.csv", "text/csv", await clustersAsCsv(db, query)),
});

export const getCluster = operation("GET /clusters/{id}", {
  summary: "Read the cluster that holds a bug, with its bugs",
  access: "visitor",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => {
    const cluster = await requireCluster(db, id);
    return listsPaged({ ...cluster, bugs: await clusterMembers(db, cluster) }, ["bugs", "bugIds"], paging);
  },
});

export const getClusterDecisions = operation("GET /clusters/{id}/decisions", {
  summary: "List the decisions about a cluster",
  access: "viewer",
  input: byId.extend(pagingFields),
  run: async ({ id, ...paging }, { db }) => decisionHistory(db, await requireCluster(db, id), paging),
});

export const getBugReports = operation("GET /bugs/{id}/reports", {
  summary: "List a bug's reports",
  access: "visitor",
  input: byId.extend(pagingFields),
  run: ({ id, ...paging }, { db }) => listReports(db, id, paging),
});

export const getReport = operation("GET /reports/{id}", {
  summary: "Read a report with its stacks",
  access: "visitor",
  input: byId,
  run: async ({ id }, { db }) => orNotFound(await findReport(db, id), `Report ${id}`),
});

// Not for visitors: a fuzzer's console log holds the programs that it ran.
export const getReportLog = operation("GET /reports/{id}/log", {
  summary: "Download a report's log, byte for byte",
  access: "viewer",
  input: byId,
  run: async ({ id }, { db }) => download(`report-${id}.log`, "application/octet-stream", await readLog(db, id)),
});
