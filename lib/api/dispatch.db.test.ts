import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/input/limits";
import { createToken } from "@/lib/services/access/tokens";
import { OPERATOR } from "@/lib/services/actor";
import { apiAs, apiWithToken } from "@/lib/testing/api";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { testDatabase, testUser } from "@/lib/testing/database";
import { FROM_PAGE_HEADER, PROGRESS_MEDIA_TYPE } from "./address";
import { dispatch } from "./dispatch";

const db = testDatabase();

async function postReports(body: BodyInit, headers: Record<string, string>) {
  const { token } = await createToken(db, OPERATOR, { name: "test", role: "maintainer" });
  const init = { method: "POST", body, headers: { Authorization: `Bearer ${token}`, ...headers } };
  return dispatch(new Request("http://oopsdesk.test/api/v1/reports", init), db, async () => null);
}

test("raw text goes in, is found by search, and leaves an audit entry", async () => {
  const api = await apiAs(db, "maintainer");
  expect(await (await api("POST", "/reports", useAfterFreeLog("alpha"))).json()).toMatchObject({
    added: 1,
    unchanged: 0,
    rejected: 0,
  });
  expect(await (await api("GET", "/clusters?q=alpha")).json()).toMatchObject({
    total: 1,
    items: [{ title: "KASAN: slab-use-after-free Read in alpha" }],
  });
  expect(await db.auditEntry.findMany()).toMatchObject([{ actorName: "Test maintainer (token)", target: "/reports" }]);
});

test("a form's files are read one by one, and progress comes before the summary", async () => {
  const form = new FormData();
  form.append("file", new File([gzipSync(bugLines([{ name: "alpha" }]))], "bugs.jsonl.gz"));
  form.append("file", new File([], "leer ä.txt"));
  const events = (await (await postReports(form, { Accept: PROGRESS_MEDIA_TYPE })).text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.at(0)).toMatchObject({ progress: { added: 1 } });
  expect(events.at(-1)).toMatchObject({
    summary: { added: 1, rejections: [{ file: "leer ä.txt", reason: "The file is empty." }] },
  });
});

test("an oversized upload is refused by its header, and a cut-off form imports nothing", async () => {
  expect((await postReports("x", { "Content-Length": String(LIMITS.uploadBytes + 1) })).status).toBe(413);
  const cutOff = `--b\r\nContent-Disposition: form-data; name="f"; filename="a.log"\r\n\r\n${useAfterFreeLog("alpha")}`;
  expect((await postReports(cutOff, { "Content-Type": "multipart/form-data; boundary=b" })).status).toBe(400);
  expect(await db.report.count()).toBe(0);
});

test.each([
  ["GET", "/nothing", undefined, 404, /no such route/],
  ["GET", "/clusters/999999", undefined, 404, /Cluster 999999 does not exist/],
  ["GET", "/clusters/99999999999", undefined, 400, /^id/],
  ["GET", "/clusters?stauts=open", undefined, 400, /no field "stauts"/],
  ["GET", "/clusters?from=31.12.2025", undefined, 400, /from must be a date/],
  ["POST", "/clusters/1/same", "{broken", 400, /not valid JSON/],
  ["POST", "/clusters/changes", { ids: [1] }, 400, /action is missing/],
  ["POST", "/reports", "no crash here", 400, /request body: No kernel crash/],
] as const)("%s %s is refused in the one error shape", async (method, path, body, status, message) => {
  const reply = await (await apiAs(db, "admin"))(method, path, body);
  expect([reply.status, (await reply.json()).error]).toEqual([
    status,
    { code: expect.any(String), message: expect.stringMatching(message) },
  ]);
});

test("a session's cookie changes nothing unless the request came from our own page", async () => {
  const user = await testUser(db);
  const rename = (headers: HeadersInit) =>
    dispatch(
      new Request("http://oopsdesk.test/api/v1/account", { method: "PATCH", body: '{"name":"New"}', headers }),
      db,
      async () => user,
    );
  expect((await rename({})).status).toBe(403);
  expect((await rename({ [FROM_PAGE_HEADER]: "1" })).status).toBe(200);
});

test("visitors read nothing until an admin opens the clusters, and then see no address, name or reason", async () => {
  const [admin, visitor] = [await apiAs(db, "admin"), apiWithToken(db, null)];
  const line = JSON.stringify({ title: "Hang seen by dev@example.org", report: useAfterFreeLog("alpha") });
  const { bugIds } = await (await admin("POST", "/reports", line)).json();
  await admin("POST", "/clusters/changes", {
    ids: bugIds,
    action: "status",
    status: "closed",
    reason: "see dev@example.org",
  });
  expect((await visitor("GET", "/clusters")).status).toBe(401);
  await admin("PUT", "/settings/public-reading", { enabled: true });
  expect(await (await visitor("GET", `/clusters/${bugIds[0]}`)).json()).toMatchObject({
    title: "Hang seen by (address hidden)",
    status: "closed",
    statusReason: null,
  });
  expect((await visitor("GET", `/reports/${(await db.report.findFirstOrThrow()).id}/log`)).status).toBe(401);
});
