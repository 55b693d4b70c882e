import { API_ROOT, FROM_PAGE_HEADER } from "@/lib/api/address";
import { dispatch } from "@/lib/api/dispatch";
import type { Method } from "@/lib/api/operation";
import type { Database } from "@/lib/db/client";
import { createToken } from "@/lib/services/access/tokens";
import { type Actor, OPERATOR, type Role } from "@/lib/services/actor";

export type ApiCaller = (method: Method, path: string, body?: unknown) => Promise<Response>;

/** Calls /api/v1 without a server. Text, bytes and forms are sent as they are; anything else as JSON. */
export function apiWithToken(db: Database, token: string | null, person: Actor | null = null): ApiCaller {
  return (method, path, given) => {
    const isRaw = typeof given === "string" || given instanceof Uint8Array || given instanceof FormData;
    const body = isRaw ? (given as BodyInit) : JSON.stringify(given);
    const headers: HeadersInit = token ? { Authorization: `Bearer ${token}` } : { [FROM_PAGE_HEADER]: "1" };
    return dispatch(
      new Request(`http://oopsdesk.test${API_ROOT}${path}`, { method, headers, body }),
      db,
      async () => person,
    );
  };
}

export async function apiAs(db: Database, role: Role): Promise<ApiCaller> {
  return apiWithToken(db, (await createToken(db, OPERATOR, { name: `Test ${role}`, role })).token);
}

export const apiSignedIn = (db: Database, person: Actor): ApiCaller => apiWithToken(db, null, person);
