import { newFile } from "@/lib/testing/patches";
import { ADMIN, expect, test, visit } from "./support/desk";
import { tryPassword } from "./support/people";

test("a copied cookie ends with Sign out, and a guesser at the same address does not keep its owner out", async ({
  desk: { page },
  server,
  playwright,
}) => {
  const storageState = await page.context().storageState();
  const copy = await playwright.request.newContext({ baseURL: server.url, storageState });
  expect((await copy.get("/api/v1/account")).status()).toBe(200);
  expect(Object.keys(await (await copy.get("/api/auth/session")).json())).toEqual(["expires"]);
  await visit(page, "/");
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.waitForURL("/sign-in");
  expect((await copy.get("/api/v1/account")).status()).toBe(401);

  const guesser = await playwright.request.newContext({ baseURL: server.url });
  await guesser.get("/api/auth/csrf");
  const guesses = Array.from({ length: 40 }, () => tryPassword(guesser, { ...ADMIN, password: "wrong" }));
  await Promise.any(guesses.map(async (guess) => expect(await guess).toMatch(/Too%20many/)));
  await tryPassword(page.request, ADMIN);
  expect((await page.request.get("/api/v1/account")).status()).toBe(200);
  await Promise.all(guesses);
});

test("an arrow key changes no role, and the audit log says what a change was", async ({ desk: { page, api } }) => {
  await api("POST", "/users", { email: "later@example.org", role: "admin" });
  await visit(page, "/settings/users");
  await page.getByLabel(`Role of ${ADMIN.name}`).press("ArrowUp");
  await page.getByRole("button", { name: "Make maintainer" }).click();
  await expect(page.getByText("This is the last admin who has signed in")).toBeVisible();
  await page.getByLabel("Role of later").selectOption("viewer");
  await page.getByRole("button", { name: "Make viewer" }).click();
  await expect(page.getByText("Role changed.")).toBeVisible();
  await visit(page, "/settings/audit");
  await expect(page.getByRole("row", { name: "Change a user's role" })).toContainText("role: admin → viewer");
});

test("direction marks are spelled out in code, titles and names, and the desk check objects", async ({
  desk: { page, api, importText },
}) => {
  await api("PATCH", "/account", { name: "Test \u202eAdmin" });
  await importText(
    [
      "From: Odd \u202eName <odd@example.org>\nSubject: [PATCH] net: raise the \u202elimit\nMessage-ID: <limit@example.org>",
      `Date: ${new Date().toUTCString()}\nContent-Type: text/plain; charset=utf-8\n\nIt was too \u202elow.\n\n---`,
      newFile("net/a.c", "limit = \u202e1024\u202c;"),
    ].join("\n"),
  );
  for (const address of ["/", "/series", "/burden", "/settings/users", "/settings/audit", "/series/1"]) {
    await visit(page, address);
    expect(await page.locator("body").innerText(), address).not.toContain("\u202e");
    expect(await page.title(), address).not.toContain("\u202e");
  }
  await expect(page.getByText("+limit = <U+202E>1024<U+202C>;")).toBeVisible();
  expect(await api("GET", "/postings/1/desk-check")).toMatchObject({ verdict: "return" });
});
