import { type APIRequestContext, expect } from "@playwright/test";

type Api = (method: string, path: string, data?: unknown) => Promise<Record<string, unknown>>;

/** Has the admin invite someone with the role, and signs the client in as them. */
export async function signInAs(client: APIRequestContext, adminApi: Api, role: string) {
  const account = { email: `invited-${role}@example.org`, password: "another long password" };
  const { link } = await adminApi("POST", "/users", { email: account.email, role });
  await client.post("/api/v1/welcome", { data: { link: String(link).split("link=")[1], password: account.password } });
  const { csrfToken } = await (await client.get("/api/auth/csrf")).json();
  await client.post("/api/auth/callback/credentials", { form: { ...account, csrfToken, json: "true" } });
  expect(await (await client.get("/api/v1/account")).json()).toMatchObject({ email: account.email });
}
