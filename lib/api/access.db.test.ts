import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PUBLIC_READING } from "@/lib/services/access/sign-in";
import { type Actor, TOKEN_ROLES } from "@/lib/services/actor";
import { writeSetting } from "@/lib/services/settings";
import { testDatabase, testUser } from "@/lib/testing/database";
import { API_ROOT, FROM_PAGE_HEADER } from "./address";
import { dispatch } from "./dispatch";
import { OPERATIONS } from "./operations";

const db = testDatabase();

/** Who may call each route. It is kept by hand, so that a new route or a changed role is a decision someone made. */
const LISTED = readFileSync(new URL("fixtures/route-access.txt", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(/\s+/) as [method: string, path: string, least: string, agent?: string]);

const RANKS = ["anyone", "public", "viewer", "maintainer", "admin"];

/** An unknown field is refused right after the role is checked, so no route runs. */
async function getsPast(method: string, path: string, actor: Actor | null) {
  const init = { method, headers: { [FROM_PAGE_HEADER]: "1" }, body: method === "GET" ? undefined : '{"probe":1}' };
  const request = new Request(`http://oopsdesk.test${API_ROOT}${path.replace(/\{\w+\}/g, "1")}?probe=1`, init);
  const { status } = await dispatch(request, db, async () => actor);
  expect([400, actor ? 403 : 401], `${method} ${path}`).toContain(status);
  return status === 400;
}

test("every route is listed", () => {
  expect(OPERATIONS.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(
    LISTED.map(([method, path]) => `${method} ${path}`).sort(),
  );
});

test.each(["anyone", "public", ...TOKEN_ROLES])("%s may call exactly the routes listed for it", async (role) => {
  await writeSetting(db, PUBLIC_READING, role === "public");
  const actor = role === "anyone" || role === "public" ? null : ({ ...(await testUser(db)), role } as Actor);
  for (const [method, path, least, agent] of LISTED) {
    const isListed =
      role === "agent" ? agent === "+agent" || least === "anyone" : RANKS.indexOf(role) >= RANKS.indexOf(least);
    expect(await getsPast(method, path, actor), `${method} ${path}`).toBe(isListed);
  }
});
