import { expect, test } from "vitest";
import { testDatabase, testUser } from "@/lib/testing/database";
import { OPERATOR } from "../actor";
import { changePassword } from "./account";
import { createLink, needsFirstAdmin, redeemLink } from "./links";
import { actorOfSession, checkPassword, SIGN_IN_LIMIT } from "./sign-in";
import { actorOfToken, createToken, listTokens, revokeToken } from "./tokens";
import { createResetLink, inviteUser, removeUser, setUserRole } from "./users";

const db = testDatabase();

const password = "a long enough password";
const secretOf = (path: string) => path.split("link=")[1]!;

async function invited(email = "member@example.org") {
  const { id, link } = await inviteUser(db, { email, role: "maintainer" });
  await redeemLink(db, { link: secretOf(link), password });
  const claim = (await checkPassword(db, email.toUpperCase(), password))!;
  return { id, email, claim, actor: (await actorOfSession(db, claim))! };
}

test("setup links make one admin between them, and then none works", async () => {
  const links = [await createLink(db, "setup", null), await createLink(db, "setup", null)].map(secretOf);
  const tries = await Promise.allSettled(
    links.map((link, index) => redeemLink(db, { link, email: `${index}@example.org`, name: "Admin", password })),
  );
  expect(tries.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect([await db.user.count(), await needsFirstAdmin(db)]).toEqual([1, false]);
});

test("an expired link is refused", async () => {
  const { link } = await inviteUser(db, { email: "late@example.org", role: "viewer" });
  await db.accessLink.updateMany({ data: { expiresAt: new Date(0) } });
  await expect(redeemLink(db, { link: secretOf(link), password })).rejects.toThrow(/expired/);
});

test("a removed user's session, password and tokens end at once, and stay ended after a new invitation", async () => {
  const { id, email, claim, actor } = await invited();
  const { token } = await createToken(db, actor, { name: "script", role: "maintainer" });
  await removeUser(db, id);
  expect(await checkPassword(db, email, password)).toBeNull();
  await inviteUser(db, { email, role: "admin" });
  expect([await actorOfSession(db, claim), await actorOfToken(db, token)]).toEqual([null, null]);
});

test("a new password ends older sessions, whether changed or reset", async () => {
  const { email, claim, actor } = await invited();
  await expect(
    changePassword(db, actor, { currentPassword: "wrong", newPassword: "another password" }),
  ).rejects.toThrow(/wrong/);
  await changePassword(db, actor, { currentPassword: password, newPassword: "another password" });
  expect(await actorOfSession(db, claim)).toBeNull();
  const second = (await checkPassword(db, email, "another password"))!;
  await redeemLink(db, { link: secretOf((await createResetLink(db, { email })).link), password });
  expect(await actorOfSession(db, second)).toBeNull();
});

test("too many wrong passwords stop even the right one, for that address only", async () => {
  const [one, other] = [await invited(), await invited("other@example.org")];
  await db.signInFailure.createMany({ data: Array(SIGN_IN_LIMIT.attempts - 1).fill({ email: one.email }) });
  expect(await checkPassword(db, one.email, "wrong")).toBeNull();
  await expect(checkPassword(db, one.email, password)).rejects.toMatchObject({ code: "rate_limited" });
  expect(await checkPassword(db, other.email, password)).toEqual(other.claim);
});

test("a token is stored as a hash, and never has more rights than its maker", async () => {
  const maker = await testUser(db, "maintainer");
  await expect(createToken(db, maker, { name: "more", role: "admin" })).rejects.toMatchObject({ code: "forbidden" });
  const { token } = await createToken(db, maker, { name: "script", role: "maintainer" });
  expect(JSON.stringify(await db.apiToken.findMany())).not.toContain(token);
  await expect(createToken(db, (await actorOfToken(db, token))!, { name: "child", role: "viewer" })).rejects.toThrow(
    /cannot make tokens/,
  );
  await setUserRole(db, maker.userId!, "viewer");
  expect((await actorOfToken(db, token))?.role).toBe("viewer");
});

test("only its owner or an admin sees and revokes a token", async () => {
  const [owner, other] = [await testUser(db, "maintainer"), await testUser(db, "viewer")];
  const { id, token } = await createToken(db, owner, { name: "script", role: "viewer" });
  expect(await listTokens(db, other)).toEqual([]);
  await expect(revokeToken(db, other, id)).rejects.toMatchObject({ code: "not_found" });
  await revokeToken(db, OPERATOR, id);
  expect(await actorOfToken(db, token)).toBeNull();
});

test("the last admin cannot be removed or demoted", async () => {
  const { userId } = await testUser(db, "admin");
  await expect(removeUser(db, userId!)).rejects.toThrow(/last admin/);
  await expect(setUserRole(db, userId!, "viewer")).rejects.toThrow(/last admin/);
  expect(await needsFirstAdmin(db)).toBe(false);
});
