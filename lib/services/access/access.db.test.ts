import { expect, test } from "vitest";
import { testDatabase, testUser } from "@/lib/testing/database";
import { OPERATOR } from "../actor";
import { changePassword } from "./account";
import { bookAttempt, GUESS_LIMIT } from "./guess-limit";
import { createLink, needsFirstAdmin, redeemLink } from "./links";
import { actorOfSession, endSession, startSession } from "./sessions";
import { checkPassword } from "./sign-in";
import { actorOfToken, createToken, listTokens, revokeToken } from "./tokens";
import { createResetLink, inviteUser, removeUser, setUserRole } from "./users";

const db = testDatabase();

const password = "a long enough password";
const home = { source: "192.0.2.1", known: false };
const secretOf = (path: string) => path.split("link=")[1]!;

async function invited(email = "member@example.org") {
  const { id, link } = await inviteUser(db, { email, role: "maintainer" });
  await redeemLink(db, { link: secretOf(link), password });
  const claim = await startSession(db, (await checkPassword(db, email.toUpperCase(), password, home))!);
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
  expect(await checkPassword(db, email, password, home)).toBeNull();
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
  const second = await startSession(db, (await checkPassword(db, email, "another password", home))!);
  await redeemLink(db, { link: secretOf((await createResetLink(db, { email })).link), password });
  expect(await actorOfSession(db, second)).toBeNull();
});

test("a new password ends a reset link that was not used", async () => {
  const { email, actor } = await invited();
  const { link } = await createResetLink(db, { email });
  await changePassword(db, actor, { currentPassword: password, newPassword: "another password" });
  await expect(redeemLink(db, { link: secretOf(link), password })).rejects.toThrow(/expired/);
});

test("signing out or growing old ends that session only, and nothing stored works as one", async () => {
  const { id, claim } = await invited();
  const other = await startSession(db, id);
  await endSession(db, claim);
  expect([await actorOfSession(db, claim), (await actorOfSession(db, other))?.userId]).toEqual([null, id]);
  expect(await actorOfSession(db, (await db.session.findFirstOrThrow()).secretHash)).toBeNull();
  await db.session.updateMany({ data: { expiresAt: new Date(0) } });
  expect(await actorOfSession(db, other)).toBeNull();
});

test("a guesser waits longer each time, gains nothing in parallel, and does not hold up the owner", async () => {
  const { id, email } = await invited();
  const [guesser, now] = [{ source: "198.51.100.7", known: false }, Date.now()];
  const tries = await Promise.allSettled(Array.from({ length: 20 }, () => bookAttempt(db, email, guesser, now)));
  const waits = tries.flatMap((tried) => (tried.status === "fulfilled" ? [tried.value / 1000] : []));
  expect(waits.sort((a, b) => a - b)).toEqual([0, 0, 0, 0, 0, 0.5, 1.5, 3, 5, 7.5, 10.5, 14, 18, 22.5, 27.5]);
  expect(await bookAttempt(db, email, home)).toBe(0);
  expect(await checkPassword(db, email, password, home)).toBe(id);
  await expect(bookAttempt(db, email, guesser, now)).rejects.toMatchObject({ code: "rate_limited" });
});

test("the right password works after ten wrong ones from the same address", async () => {
  const { id, email } = await invited();
  const failure = { email, source: home.source, failedAt: new Date(Date.now() - 2900) };
  await db.signInFailure.createMany({ data: Array(10).fill(failure) });
  expect(await checkPassword(db, email, password, home)).toBe(id);
});

test("guesses spread over many addresses stop strangers, but not the owner's browser", async () => {
  const { id, email } = await invited();
  const data = Array.from({ length: GUESS_LIMIT.strangers }, (_, index) => ({ email, source: String(index) }));
  await db.signInFailure.createMany({ data });
  await expect(checkPassword(db, email, password, home)).rejects.toMatchObject({ code: "rate_limited" });
  expect(await checkPassword(db, email, password, { source: "browser 1", known: true })).toBe(id);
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

test("an invited admin counts only once they have come in", async () => {
  const { id } = await invited();
  await setUserRole(db, id, "admin");
  const invitee = await inviteUser(db, { email: "later@example.org", role: "admin" });
  await expect(setUserRole(db, id, "maintainer")).rejects.toThrow(/last admin/);
  await expect(removeUser(db, id)).rejects.toThrow(/last admin/);
  await startSession(db, invitee.id);
  await setUserRole(db, id, "maintainer");
});
