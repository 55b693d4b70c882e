import { ADMIN, test as deskTest, expect, ready, visit } from "./support/desk";
import { type IdentityProvider, startIdentityProvider } from "./support/identity-provider";

const test = deskTest.extend<{ provider: IdentityProvider }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  provider: async ({}, use) => {
    const provider = await startIdentityProvider("oopsdesk");
    await use(provider);
    provider.close();
  },
  serverEnv: ({ provider: { url } }, use) =>
    use({
      ...{ OOPSDESK_OIDC_ISSUER: url, OOPSDESK_OIDC_ID: "oopsdesk", OOPSDESK_OIDC_SECRET: "secret" },
      ...{ OOPSDESK_GITHUB_URL: url, OOPSDESK_GITHUB_ID: "oopsdesk", OOPSDESK_GITHUB_SECRET: "secret" },
    }),
});

test("people get in by invitation only, and out at once", async ({ desk: { page }, server, browser, provider }) => {
  const guest = await (await browser.newContext({ baseURL: server.url })).newPage();
  const email = "guest@example.org";

  await test.step("the setup link is spent, and a wrong password says so", async () => {
    await visit(guest, server.setupLink!);
    await expect(guest.getByRole("heading")).toContainText("has been used");
    await visit(guest, "/sign-in");
    await guest.getByLabel("Mail address").fill(ADMIN.email);
    await guest.getByLabel("Password").fill("not the password");
    await guest.getByRole("button", { name: "Sign in" }).click();
    await expect(guest.getByText("The address or password is wrong.")).toBeVisible();
  });

  await test.step("an invitation's link sets a password", async () => {
    await visit(page, "/settings/users");
    await page.getByLabel("Mail address").fill(email);
    await page.getByRole("button", { name: "Create invitation" }).click();
    await visit(guest, await page.locator("output").innerText());
    await guest.getByLabel("Password").fill("the guest's password");
    await guest.getByRole("button", { name: "Set password" }).click();
    await expect(guest.getByText("There are no crashes here yet")).toBeVisible();
    await ready(guest);
  });

  for (const name of ["single sign-on", "GitHub"]) {
    await test.step(`${name} admits only an invited, verified address, and returns to the page that was asked for`, async () => {
      await guest.getByRole("button", { name: "Sign out" }).click();
      await guest.waitForURL(/sign-in/);
      const signIn = async (person: IdentityProvider["person"]) => {
        provider.person = person;
        await visit(guest, "/settings/tokens");
        await guest.getByRole("button", { name: `Continue with ${name}` }).click();
      };
      for (const person of [
        { email: "stranger@example.org", verified: true },
        { email, verified: false },
      ]) {
        await signIn(person);
        await expect(guest.getByText("has not been invited")).toBeVisible();
      }
      await signIn({ email, verified: true });
      await expect(guest.getByRole("heading", { name: "New token" })).toBeVisible();
      await ready(guest);
    });
  }

  await test.step("removing them ends their session and their token", async () => {
    await guest.getByLabel("What it is for").fill("script");
    await guest.getByRole("button", { name: "Create token" }).click();
    const headers = { Authorization: `Bearer ${await guest.locator("output").innerText()}` };
    expect((await fetch(`${server.url}/api/v1/clusters`, { headers })).status).toBe(200);
    page.once("dialog", (dialog) => dialog.accept());
    await page.getByRole("row", { name: email }).getByRole("button", { name: "Remove" }).click();
    await expect(page.getByText("User removed.")).toBeVisible();
    expect((await fetch(`${server.url}/api/v1/clusters`, { headers })).status).toBe(401);
    await guest.getByRole("link", { name: "Clusters" }).click();
    await expect(guest).toHaveURL(/sign-in/);
    await visit(page, "/settings/audit");
    await expect(page.getByRole("row").nth(1)).toContainText("Remove a user");
  });
});
