import { apiAddress, FROM_PAGE_HEADER, placeInput, REPEAT_HEADER, REPEAT_WINDOW_MS } from "@/lib/api/address";
import type { InputOf, ReplyOf, Route } from "@/lib/api/routes";

/** A POST keeps its key until it is answered, also over a reload, so that the server knows it when it is sent again. */
function repeatKey(path: string): { key: string; forget: () => void } {
  const name = `unanswered ${path}`;
  const kept = sessionStorage.getItem(name);
  const isRecent = kept && Date.now() - Number.parseInt(kept, 10) < REPEAT_WINDOW_MS;
  // randomUUID is missing on a plain HTTP address.
  const key = isRecent ? kept : `${Date.now()}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  sessionStorage.setItem(name, key);
  return { key, forget: () => sessionStorage.removeItem(name) };
}

const underWay = new Set<string>();

/** Sends a request as the signed-in user. Throws an Error whose message can be shown. */
export async function requestApi(path: string, init: RequestInit): Promise<Response> {
  // One that is sent while another to the same path is under way is a request of its own.
  const repeat = init.method === "POST" && !underWay.has(path) ? repeatKey(path) : undefined;
  if (repeat) underWay.add(path);
  const response = await fetch(path, {
    ...init,
    headers: { ...init.headers, [FROM_PAGE_HEADER]: "1", ...(repeat && { [REPEAT_HEADER]: repeat.key }) },
  })
    .finally(() => repeat && underWay.delete(path))
    .catch(() => {
      throw new Error("The server did not answer. Check that it is running, then try again.");
    });
  // A proxy's error says nothing of what the server did.
  if (response.status < 502) repeat?.forget();
  if (response.ok) return response;
  const reply = await response.json().catch(() => undefined);
  throw new Error(reply?.error?.message ?? `The server answered with status ${response.status}.`);
}

export async function callApi<R extends Route>(
  route: R,
  input: InputOf<R>,
  options?: Pick<RequestInit, "keepalive">,
): Promise<ReplyOf<R>> {
  const [method] = route.split(" ");
  if (method === "GET" || method === "DELETE") return (await requestApi(apiAddress(route, input), { method })).json();
  const { path, fields } = placeInput(route, input);
  const headers = { "Content-Type": "application/json" };
  return (await requestApi(path, { method, headers, body: JSON.stringify(fields), ...options })).json();
}
