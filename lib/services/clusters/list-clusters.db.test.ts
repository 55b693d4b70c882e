import { beforeEach, expect, test } from "vitest";
import { bugIdOf } from "@/lib/testing/clusters";
import { bugLines, syzbotIdOf, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { clustersAsCsv } from "./cluster-csv";
import { clusterQuerySchema, listClusters } from "./list-clusters";

const db = testDatabase();

const list = (query: object) => listClusters(db, clusterQuerySchema.parse(query));
const names = async (query: object) =>
  (await list({ sort: "title", order: "asc", ...query })).items.map(({ title }) => title.split(" ").at(-1));

beforeEach(() =>
  importFiles(db, {
    "bugs.jsonl": bugLines([
      {
        name: "sock_put",
        date: "2025-01-10",
        subsystems: ["net"],
        fixCommits: [{ hash: "abcdef1234567890", title: "net: hold the socket" }],
      },
      { name: "sockXput", date: "2025-02-10T18:00:00Z", subsystems: ["net", "usb"] },
      {
        name: "walk",
        date: "2025-03-10",
        report: useAfterFreeLog("walk", { file: "fs/ext4/namei.c", callers: ["rare_caller"] }),
      },
      { name: "formula", title: "=HYPERLINK(1) sum", date: "2025-04-10", subsystems: ["kernel"] },
    ]),
  }),
);

test.each([
  [{ q: "SOCK_PUT" }, ["sock_put"]],
  [{ q: "%" }, []],
  [{ q: "namei.c:120" }, ["walk"]],
  [{ q: "rare_caller+0x3c/0x1f0" }, ["walk"]],
  [{ q: `syzbot+${syzbotIdOf("walk")}@syzkaller.appspotmail.com` }, ["walk"]],
  [{ q: 'Fixes: abcdef123456 ("net: hold the socket")' }, ["sock_put"]],
  [{ q: "net: hold the socket" }, ["sock_put"]],
  [{ q: "abcdef1fffff" }, []],
  [{ subsystem: "ext4" }, ["walk"]],
  [{ subsystem: "net", status: "open" }, ["sockXput"]],
  [{ from: "2025-02-10", to: "2025-02-10" }, ["sockXput"]],
  [{ type: "hung-task" }, []],
])("filters by %j", async (query, expected) => expect(await names(query)).toEqual(expected));

test("finds a cluster by its number", async () => {
  expect(await names({ q: `#${await bugIdOf(db, "walk")}` })).toEqual(["walk"]);
});

test("sorts and pages, and counts each status under the other filters", async () => {
  expect(await names({ sort: "lastSeen", order: "desc", perPage: 3, page: 2 })).toEqual(["sock_put"]);
  expect(await list({ subsystem: "net", status: "fixed" })).toMatchObject({
    total: 1,
    statusCounts: { open: 1, fixed: 1, closed: 0 },
  });
});

test("an exported title never becomes a formula", async () => {
  expect(await clustersAsCsv(db, clusterQuerySchema.parse({ q: "hyperlink" }))).toContain(",'=HYPERLINK(1) sum,");
});
