import { expect, test } from "vitest";
import { testDatabase, testUser } from "@/lib/testing/database";
import { guidancePrompt, listGuidance, saveGuidance } from "./guidance";

const db = testDatabase();
const save = (actor, baseVersion, markdown) => saveGuidance(db, actor, { subsystem: "net", baseVersion, markdown });

test("each change is a version, and any version exports as a prompt", async () => {
  const ada = await testUser(db);
  await save(ada, 0, "Read the RFC.");
  await save(ada, 1, "# SRv6\r\n\r\nRead it twice.");
  expect(await save(ada, 2, "# SRv6\n\nRead it twice.")).toEqual({ version: 2 });
  expect(await listGuidance(db)).toMatchObject([{ subsystem: "net", version: 2 }]);
  expect(await guidancePrompt(db, "net", 1)).toMatch(/^# net Subsystem Details\n\nRead the RFC\.\n/);
  expect(await guidancePrompt(db, "net")).toMatch(/^# SRv6\n\nRead it twice\.\n/);
});

test("of two people who edit one version, the second is told", async () => {
  const ada = await testUser(db);
  const results = await Promise.allSettled([save(ada, 0, "One"), save(ada, 0, "Two")]);
  expect(results.flatMap((result) => (result.status === "rejected" ? result.reason.code : []))).toEqual(["conflict"]);
});

test("once a subsystem has maintainers, only they and admins edit its guidance", async () => {
  const [ada, bo] = [await testUser(db), await testUser(db, "maintainer", "Bo")];
  await db.user.update({ where: { id: ada.userId }, data: { subsystems: ["net"] } });
  await expect(save(bo, 0, "Mine")).rejects.toThrow("list net among their subsystems");
  await save(ada, 0, "Ours");
  expect(await save(await testUser(db, "admin"), 1, "Theirs")).toEqual({ version: 2 });
});
