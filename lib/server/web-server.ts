import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, Refusal } from "@/lib/errors";
import { packageRoot } from "@/lib/installation";
import { prepareHeaders } from "./headers";
import { log } from "./log";

export type Listening = { server: Server; host: string; port: number };

const SIGN_IN_BODY_BYTES = 16 * 1024;

/** A checkout builds its pages when they are out of date; an installed package is prebuilt. */
export async function buildIfStale(isDevelopment: boolean): Promise<void> {
  const script = join(packageRoot(), "scripts/checkout.mjs");
  if (!existsSync(script)) return;
  const { ensureApi, ensurePages } = await import(pathToFileURL(script).href);
  await (isDevelopment ? ensureApi() : ensurePages());
}

function answerStarting(_: IncomingMessage, response: ServerResponse): void {
  response.writeHead(503, { "Retry-After": 2, Refresh: 2 }).end("Oopsdesk is starting.\n");
}

/** Takes the port first, so that a busy one is reported before anything slow. */
export async function listen(host: string, port: number): Promise<Listening> {
  // A slow link may need longer than Node's five minutes for a large upload.
  const server = createServer({ requestTimeout: 60 * 60_000, keepAliveTimeout: 75_000 }, answerStarting);
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const isBusy = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const cause = isBusy ? "the port is in use. Choose another with --port." : messageOf(error);
    throw new Refusal("unavailable", `Cannot listen on ${host}:${port}: ${cause}`);
  }
  return { server, host, port: (server.address() as AddressInfo).port };
}

/** Our own routes limit what they read. next-auth's do not, and pages take no bodies at all. */
function hasUnwantedBody({ url = "", headers }: IncomingMessage): boolean {
  const isOurs = /^\/api(?:\/v1\/|(?:\/mcp)?\/?(?:\?|$))/.test(url);
  return !isOurs && ("transfer-encoding" in headers || Number(headers["content-length"]) > SIGN_IN_BODY_BYTES);
}

export async function servePages({ server, host, port }: Listening, isDevelopment: boolean): Promise<void> {
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: isDevelopment ? "development" : "production" });
  const { default: next } = await import("next");
  const app = next({ dir: packageRoot(), dev: isDevelopment, hostname: host, port, httpServer: server });
  await app.prepare();
  const handle = app.getRequestHandler();
  server.off("request", answerStarting).on("request", (request, response) => {
    const startedAt = performance.now();
    // Without the query, which may hold a one-time link.
    const path = request.url?.split("?")[0];
    response.on("finish", () => {
      log("info", "request", {
        method: request.method,
        path,
        status: response.statusCode,
        ms: Math.round(performance.now() - startedAt),
      });
    });
    if (!isDevelopment && hasUnwantedBody(request)) return void response.writeHead(413, { Connection: "close" }).end();
    prepareHeaders(request, response, isDevelopment);
    void handle(request, response);
  });
}

/** Lets running requests finish for a few seconds. */
export async function stopListening({ server }: Listening): Promise<void> {
  const closed = once(server.close(), "close");
  const deadline = setTimeout(() => server.closeAllConnections(), 3000);
  await closed;
  clearTimeout(deadline);
}
