import { expect, test } from "vitest";
import { createToken } from "@/lib/services/access/tokens";
import { apiAs, apiWithToken } from "@/lib/testing/api";
import { testDatabase, testUser } from "@/lib/testing/database";
import { OPERATIONS } from ".";

const db = testDatabase();

test("a viewer token is refused by every route that stores something, except to revoke itself", async () => {
  const { token } = await createToken(db, await testUser(db, "admin"), { name: "reads", role: "viewer" });
  const allowed: string[] = [];
  for (const { method, path, access } of OPERATIONS) {
    if (method === "GET" || access === "anyone") continue;
    const reply = await apiWithToken(db, token)(method, `${path.replace(/\{\w+\}/g, "1")}?probe=1`, { probe: 1 });
    if (reply.status !== 403) allowed.push(`${method} ${path}`);
  }
  expect(allowed.sort()).toEqual(["DELETE /tokens/{id}", "POST /duplicates/nearest"]);
});

test.each(["viewer", "maintainer"] as const)("a %s token leaves its owner's account alone", async (role) => {
  const owner = await testUser(db, "admin");
  const other = await createToken(db, owner, { name: "other", role: "admin" });
  const own = await createToken(db, owner, { name: "own", role });
  const api = apiWithToken(db, own.token);
  expect((await (await api("GET", "/tokens")).json()).items).toMatchObject([{ id: own.id }]);
  expect((await api("DELETE", `/tokens/${other.id}`)).status).toBe(404);
  expect((await api("PATCH", "/account", { name: "Renamed" })).status).toBe(403);
  expect((await api("DELETE", `/tokens/${own.id}`)).ok).toBe(true);
});

test("the audit log says what changed and who did it, and holds no secret", async () => {
  const admin = await apiAs(db, "admin");
  await admin("PUT", "/settings/public-reading", { enabled: true });
  await admin("PUT", "/settings/public-reading", { enabled: false });
  const email = "new@example.org";
  const { id, link } = await (await admin("POST", "/users", { email, role: "viewer" })).json();
  const [secret, password] = [link.split("=")[1], "a long enough password"];
  await apiWithToken(db, null)("POST", "/welcome", { link: secret, name: "Newcomer", password });
  await admin("PATCH", `/users/${id}`, { role: "maintainer" });
  const { items } = await (await admin("GET", "/audit")).json();
  expect(items.reverse()).toMatchObject([
    { values: { enabled: true, before: { enabled: false } } },
    { values: { enabled: false, before: { enabled: true } } },
    { action: "Invite a user", values: { email, role: "viewer", result: { id } } },
    { action: "Accept an invitation", actorName: "Newcomer", userId: id, values: { email, role: "viewer" } },
    { target: `/users/${id}`, values: { role: "maintainer", before: { email, role: "viewer" } } },
  ]);
  expect(JSON.stringify(items)).not.toMatch(new RegExp(`${secret}|${password}`));
});
