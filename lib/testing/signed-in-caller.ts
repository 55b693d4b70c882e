import { encode } from "next-auth/jwt";
import { FROM_PAGE_HEADER } from "@/lib/api/address";
import { quantile } from "@/lib/cost/statistics";
import type { Database } from "@/lib/db/client";
import { cookieKey, startSession } from "@/lib/services/access/sessions";
import type { UserRole } from "@/lib/services/actor";

/** A GET, or with a body a POST. Resolves to the milliseconds until the whole answer was read. */
export type Call = (path: string, body?: BodyInit, accept?: string) => Promise<number>;

/** What the browser of a user with this role sends. */
export async function signedInHeaders(db: Database, role: UserRole): Promise<Record<string, string>> {
  const user = { email: `${role}@example.org`, name: `Test ${role}`, role };
  const { id } = await db.user.upsert({ where: { email: user.email }, create: user, update: {} });
  const session = await encode({ token: { secret: await startSession(db, id) }, secret: await cookieKey(db) });
  return { Cookie: `next-auth.session-token=${session}`, [FROM_PAGE_HEADER]: "1" };
}

/** Calls the server at `url` as an admin's browser would. */
export async function signedInCaller(db: Database, url: string): Promise<Call> {
  const headers = await signedInHeaders(db, "admin");
  return async (path, body, accept = "*/*") => {
    const startedAt = performance.now();
    const request = { method: body ? "POST" : "GET", body, headers: { ...headers, Accept: accept } };
    const reply = await fetch(`${url}${path}`, { ...request, redirect: "error" });
    // A page or an import that fails after it began to stream still has status 200.
    const failed = /data-dgst=|\$RX\(|^\{"error"/m.test(await reply.text());
    if (!reply.ok || failed) throw new Error(`${path} failed with status ${reply.status}`);
    return performance.now() - startedAt;
  };
}

export function describeTimes(times: number[]): string {
  const [median, p95, worst] = [0.5, 0.95, 1].map((share) => quantile(times, share)?.toFixed(0));
  return `${times.length} requests, median ${median} ms, p95 ${p95} ms, worst ${worst} ms`;
}
