import { expect, onTestFinished, test, vi } from "vitest";
import { testDatabaseUrl } from "@/lib/testing/database";
import { poolOf } from "./client";
import { openDatabase } from "./open";
import { scopedDatabase } from "./visibility/scoped-database";

test("closing ends the connections that only a reader's client has used", async () => {
  vi.stubEnv("DATABASE_URL", testDatabaseUrl());
  onTestFinished(() => void vi.unstubAllEnvs());
  const { db, close } = await openDatabase({});
  await scopedDatabase(db, { isVisitor: false, circleIds: [] }).bug.count();
  await close();
  expect(poolOf(db).ended).toBe(true);
});
