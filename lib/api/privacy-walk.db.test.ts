import { expect, test } from "vitest";
import { PUBLIC_READING } from "@/lib/services/access/sign-in";
import { writeSetting } from "@/lib/services/settings";
import { type ApiCaller, apiAs, apiSignedIn, apiWithToken } from "@/lib/testing/api";
import { testDatabase, testUser } from "@/lib/testing/database";
import { callOf, plantNumberedDesk } from "@/lib/testing/every-route";
import { tableDigests } from "@/lib/testing/table-digests";
import { OPERATIONS } from "./operations";

// Walks every route, and finds tables and columns in the catalog, so that nobody has to remember to add a new one.

const db = testDatabase();

const MARK = "zzhush";

type Column = { table: string; column: string };

const columnsOfType = (type: string) => db.$queryRaw<Column[]>`
  SELECT table_name::text AS table, column_name::text AS column FROM information_schema.columns
  WHERE table_schema = 'public' AND udt_name = ${type} AND table_name <> '_prisma_migrations'`;

/** Appends the mark to every text of the rows with a greater id, apart from what things are looked up by. */
async function markTexts(fromId: number, isLeftOut: (column: Column) => boolean) {
  const numbered = new Set(
    (await columnsOfType("int4")).flatMap(({ table, column }) => (column === "id" ? table : [])),
  );
  for (const { table, column } of await columnsOfType("text")) {
    if (!numbered.has(table) || /(hash|id|key|owner|principal|intakeOf)$/i.test(column) || isLeftOut({ table, column }))
      continue;
    await db.$executeRawUnsafe(`UPDATE "${table}" SET "${column}" = "${column}" || ' ${MARK}' WHERE id >= ${fromId}`);
  }
}

async function readEverything(api: ApiCaller, ids: number[]) {
  const replies: Record<string, string> = {};
  const reads = OPERATIONS.filter(({ method }) => method === "GET");
  const calls = reads.flatMap((operation) =>
    ids.flatMap((id) => ["", "secret", `#${id}`].map((q) => callOf(operation, id, q))),
  );
  calls.push(["POST", "/duplicates/nearest", { text: "demo_sendmsg secret_send" }]);
  for (const call of calls) {
    if (call[1] in replies) continue;
    const reply = await api(...call);
    expect(reply.status, call[1]).toBeLessThan(500);
    replies[call[1]] = `${reply.status} ${await reply.text()}`;
  }
  return replies;
}

/** What moves with the clock, or with the rarity of a function among all bugs. */
const steady = (replies: Record<string, string>) =>
  Object.entries(replies).map(
    ([address, text]) => `${address} ${text.replace(/\d+\.\d{3,}|\d{4}-\d\d-\d\dT[\d:.]+Z|^Date: .*/gm, "~")}`,
  );

test("private bugs and series change nothing that anyone else can read, through any route", async () => {
  await writeSetting(db, PUBLIC_READING, true);
  const owner = await apiAs(db, "maintainer");
  const others = {
    visitor: apiWithToken(db, null),
    agent: await apiAs(db, "agent"),
    viewer: await apiAs(db, "viewer"),
    maintainer: apiSignedIn(db, await testUser(db)),
  };
  const openId = await plantNumberedDesk(db, owner, "open", "team");
  const before = new Map<ApiCaller, Record<string, string>>();
  for (const api of Object.values(others)) before.set(api, await readEverything(api, [openId, openId + 1]));

  const secretId = await plantNumberedDesk(db, owner, "secret", "private");
  await markTexts(secretId, () => false);
  const seenByOwner = Object.values(await readEverything(owner, [secretId]));
  expect(seenByOwner.filter((text) => text.includes(MARK)).length).toBeGreaterThan(25);

  for (const [role, api] of Object.entries(others)) {
    const [earlier, now] = [steady(before.get(api) ?? {}), steady(await readEverything(api, [openId, openId + 1]))];
    for (const [index, reply] of now.entries())
      expect(reply.split(","), `${role} ${reply.slice(0, 60)}`).toEqual(earlier[index].split(","));
    const replies = await readEverything(api, [secretId, secretId + 1]);
    for (const [address, text] of Object.entries(replies)) {
      expect(text, `${role} ${address}`).not.toMatch(new RegExp(`${MARK}|secret_`));
      if (address.includes(`/${secretId}`)) expect(text, `${role} ${address}`).toMatch(/^40[134] /);
    }
  }

  const unread = ["ApiToken", "AuditEntry"];
  const stored = async () => Object.entries(await tableDigests(db)).filter(([table]) => !unread.includes(table));
  const untouched = await stored();
  const invalid: string[] = [];
  for (const operation of OPERATIONS.filter(({ method }) => method !== "GET")) {
    const call = callOf(operation, secretId);
    if (!JSON.stringify(call).includes(String(secretId))) continue;
    const reply = await others.maintainer(...call);
    if (reply.status === 400) invalid.push(`${operation.method} ${operation.path}: ${await reply.text()}`);
    else expect([403, 404], `${call[0]} ${call[1]}`).toContain(reply.status);
  }
  expect(invalid, "give TEXTS what these routes need").toEqual([]);
  expect(await stored()).toEqual(untouched);
});

/** The texts that Settings promises to visitors: a crash's titles and places, its fix, and its kernel. */
const PUBLIC =
  /^(title|baseTitle|type|function|guiltyFile|subsystem|source|kernelVersion|kernelCommit|fixTitle|commitTitle|basis)$/;

test("a visitor reads no other text of the team's than those of crashes and their fixes", async () => {
  await writeSetting(db, PUBLIC_READING, true);
  const admin = await apiAs(db, "admin");
  const id = await plantNumberedDesk(db, admin, "open", "team");
  await admin("POST", "/clusters/changes", { ids: [id], action: "status", status: "closed", reason: MARK });
  await admin("POST", "/reports?keepUnrecognised=true", `Command line: ${MARK}\nr0 = ${MARK}(0x1)\n`);
  const tables = ["Cluster", "Bug", "Report", "Evidence", "OutsideId"];
  await markTexts(0, ({ table, column }) => tables.includes(table) && PUBLIC.test(column));

  const lastReport = await db.report.findFirstOrThrow({ orderBy: { id: "desc" } });
  const replies = await readEverything(apiWithToken(db, null), [id, id + 1, lastReport.id, lastReport.bugId]);
  expect(replies[`/reports/${id}?`]).toContain("open_send");
  expect(replies[`/reports/${lastReport.id}?`]).toContain('"title":"Unrecognised log"');
  for (const [address, text] of Object.entries(replies))
    expect(text, address).not.toMatch(new RegExp(`${MARK}|Test admin`));
});
