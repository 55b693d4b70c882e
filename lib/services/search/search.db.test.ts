import { expect, test } from "vitest";
import { OPERATOR } from "@/lib/services/actor";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { search } from "./search";

const db = testDatabase();

test("bugs in a function come before newer ones that only pass through it, and each cluster comes once", async () => {
  const through = (name, date) => ({ name, date, report: useAfterFreeLog(name, { callers: ["conn_del"] }) });
  const bugs = [
    { name: "conn_del", date: "2024-01-01" },
    through("ring_put", "2025-01-01"),
    through("ring_get", "2025-02-01"),
  ];
  await importFiles(db, { "bugs.jsonl": bugLines([...bugs, { name: "elsewhere" }]) });
  const { clusters } = await search(db, OPERATOR, "conn_del");
  expect(clusters.map(({ bug }) => bug.title.split(" ").at(-1))).toEqual(["conn_del", "ring_get", "ring_put"]);
});
