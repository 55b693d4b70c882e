import { API_ROOT, FROM_PAGE_HEADER } from "@/lib/api/address";
import type { Method } from "@/lib/api/operation";

/** Sends a request to /api/v1 as the signed-in user. Throws an Error whose message can be shown. */
export async function requestApi(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(`${API_ROOT}${path}`, {
    ...init,
    headers: { ...init.headers, [FROM_PAGE_HEADER]: "1" },
  }).catch(() => {
    throw new Error("The server did not answer. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => undefined);
  throw new Error(reply?.error?.message ?? `The server answered with status ${response.status}.`);
}

/** Type the result with `ResultOf<typeof theOperation>`. Files and forms are sent as they are; anything else as JSON. */
export async function callApi<Result = unknown>(method: Method, path: string, given?: unknown): Promise<Result> {
  const isRaw = given instanceof Blob || given instanceof FormData;
  const init = isRaw
    ? { body: given }
    : { body: JSON.stringify(given), headers: { "Content-Type": "application/json" } };
  return (await requestApi(path, { method, ...init })).json();
}
