import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import type { Pacing } from "@/lib/sources/site-client";
import type { SyncStep } from "@/lib/sources/sync-step";

/** Text and bytes are sent as they are, a number is a status, a function answers by itself, the rest is JSON. */
export type Page = string | Uint8Array | number | object | ((response: ServerResponse, url: URL) => void);

/** `pages` is keyed by path and query, or by path alone, and may be changed while the site runs. */
export type FakeSite = { address: string; pages: Record<string, Page>; requests: string[] };

export const NO_WAITING: Pacing = { intervalMs: 0, timeoutMs: 20_000, attempts: 3, backoffMs: 1 };

function sendPage(page: Page, response: ServerResponse, url: URL): void {
  if (typeof page === "function") page(response, url);
  else if (typeof page === "number") response.writeHead(page).end();
  else response.end(typeof page === "string" || page instanceof Uint8Array ? page : JSON.stringify(page));
}

/** Answers with each page in turn, and then keeps to the last. */
export function inTurn(...pages: Page[]): Page {
  return (response: ServerResponse, url: URL) =>
    sendPage((pages.length > 1 ? pages.shift() : pages[0]) as Page, response, url);
}

/** A web site on a loopback port, stopped when the test ends. */
export async function startFakeSite(pages: Record<string, Page> = {}): Promise<FakeSite> {
  const site: FakeSite = { address: "", pages, requests: [] };
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? "/", site.address);
    const target = decodeURIComponent(url.pathname + url.search);
    site.requests.push(target);
    sendPage(site.pages[target] ?? site.pages[url.pathname] ?? 404, response, url);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return site;
}

/** Runs a source to its end, saving checkpoints as the product does, and returns what it fetched. */
export async function drain(
  steps: AsyncIterable<SyncStep>,
  checkpoints = new Map<string, string>(),
): Promise<SyncStep["items"]> {
  const items: SyncStep["items"] = [];
  for await (const step of steps) {
    items.push(...step.items);
    for (const [key, value] of Object.entries(step.checkpoints ?? {})) checkpoints.set(key, value);
  }
  return items;
}
