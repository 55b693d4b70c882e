import { type APIRequestContext, expect } from "@playwright/test";

type Api = (method: string, path: string, data?: unknown) => Promise<Record<string, unknown>>;

/** Answers with the address that a browser would be sent to. */
export async function tryPassword(client: APIRequestContext, { email, password }: { email: string; password: string }) {
  const { csrfToken } = await (await client.get("/api/auth/csrf")).json();
  const form = { csrfToken, email, password, json: "true" };
  return (await (await client.post("/api/auth/callback/credentials", { form })).json()).url as string;
}

/** Has the admin invite someone with the role, and signs the client in as them. */
export async function signInAs(client: APIRequestContext, adminApi: Api, role: string) {
  const account = { email: `invited-${role}@example.org`, password: "another long password" };
  const { link } = await adminApi("POST", "/users", { email: account.email, role });
  await client.post("/api/v1/welcome", { data: { link: String(link).split("link=")[1], password: account.password } });
  await tryPassword(client, account);
  expect(await (await client.get("/api/v1/account")).json()).toMatchObject({ email: account.email });
}
