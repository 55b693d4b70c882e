import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { changeClusters } from "@/lib/services/decisions/change-clusters";
import { apiAs } from "@/lib/testing/api";
import { crashLog } from "@/lib/testing/crash-fixtures";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase, testUser } from "@/lib/testing/database";
import type { Contacts } from "./maintainers";

const db = testDatabase();
const FILE = readFileSync("lib/subsystem/fixtures/few-sections.txt", "utf8");

async function titlesAt(path: string) {
  const { sections } = await (await (await apiAs(db, "viewer"))("GET", path)).json();
  return sections.map((section: Contacts) => section.title);
}

test("importing again adds nothing, and a newer file replaces the older", async () => {
  expect(await importFiles(db, { MAINTAINERS: FILE })).toMatchObject({ added: 6, unchanged: 0, rejected: 0 });
  expect(await importFiles(db, { "copy.txt": FILE })).toMatchObject({ added: 0, unchanged: 6 });
  const newer = await importFiles(db, {
    MAINTAINERS: FILE.replace("LAMP DRIVER", "LIGHTS").replace("[^a-z]quilt", "("),
  });
  expect(newer).toMatchObject({ added: 2, unchanged: 4, rejections: [{ file: "MAINTAINERS", line: 17 }] });
  expect(await titlesAt("/maintainers?paths=drivers/usb/misc/lamp.c")).toEqual(["LIGHTS", "USB"]);
});

test("a cluster shows the sections of its guilty file, after those of a subsystem set by hand", async () => {
  const { bugIds } = await importFiles(db, { "a.log": crashLog("kasan-use-after-free"), MAINTAINERS: FILE });
  expect(await titlesAt(`/clusters/${bugIds[0]}/maintainers`)).toEqual(["LAMP DRIVER", "USB"]);
  await changeClusters(db, await testUser(db), {
    ids: bugIds,
    action: "subsystems",
    subsystems: ["ext4"],
    preview: false,
  });
  expect(await titlesAt(`/clusters/${bugIds[0]}/maintainers`)).toEqual(["EXT4", "LAMP DRIVER", "USB"]);
});

test("the file that the cluster's page shows comes first, however many members blame another", async () => {
  const fixCommits = [{ hash: "abcdef012345" }];
  const bug = (name, file, date) => ({ name, date, fixCommits, report: useAfterFreeLog(name, { file }) });
  const lamps = ["lamp_on", "lamp_off"].map((name) => bug(name, "drivers/usb/misc/lamp.c", "2025-03-02"));
  const lines = bugLines([bug("ext4_put", "fs/ext4/inode.c", "2025-03-01"), ...lamps]);
  const { bugIds } = await importFiles(db, { "bugs.jsonl": lines, MAINTAINERS: FILE });
  expect(await titlesAt(`/clusters/${bugIds[0]}/maintainers`)).toEqual(["EXT4", "LAMP DRIVER", "USB"]);
});

test("only an admin removes it", async () => {
  await importFiles(db, { MAINTAINERS: FILE });
  expect((await (await apiAs(db, "maintainer"))("DELETE", "/maintainers")).status).toBe(403);
  expect(await (await (await apiAs(db, "admin"))("DELETE", "/maintainers")).json()).toEqual({ removed: 6 });
});

test.each(["maintainer", "admin"] as const)("a section that a %s pastes takes no other away", async (role) => {
  await importFiles(db, { MAINTAINERS: FILE });
  const paste = async (title: string) => {
    const text = `${title}\nM:\tA <a@example.org>\nL:\tlist@example.org\nS:\tMaintained\nF:\tdrivers/new/\n`;
    return (await (await apiAs(db, role))("POST", "/reports", text)).json();
  };
  expect(await paste("NEW DRIVER")).toMatchObject({ added: 1 });
  expect(JSON.stringify(await paste("LAMP DRIVER"))).toMatch(/would change 1 of the 7 MAINTAINERS sections/);
  expect(await db.maintainerSection.count()).toBe(7);
});

test("only an admin replaces it with a newer file, and the audit log says so", async () => {
  await importFiles(db, { MAINTAINERS: FILE });
  const newer = FILE.replace("[^a-z]quilt", "quilt");
  expect((await (await apiAs(db, "maintainer"))("POST", "/reports", newer)).ok).toBe(false);
  expect(await (await (await apiAs(db, "admin"))("POST", "/reports", newer)).json()).toMatchObject({ added: 1 });
  expect(await db.auditEntry.findFirst({ where: { target: "/maintainers" } })).toMatchObject({
    values: { changed: 1 },
  });
});
