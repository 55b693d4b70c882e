import { setTimeout as sleep } from "node:timers/promises";
import { isRefusal, messageOf, Refusal } from "@/lib/errors";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import { outboundFetch, retryAfterMs } from "./outbound";

export type Pacing = {
  /** From the start of one reply to the next request. */
  intervalMs: number;
  /** For one request, its whole body included. */
  timeoutMs: number;
  attempts: number;
  /** The wait after the first failure. It doubles with each further one. */
  backoffMs: number;
};

export type SiteOptions = Partial<Pacing> & { signal?: AbortSignal; onRetry?: (notice: string) => void };

export type Reply = { url: URL; headers: Headers; bytes: Buffer };

const POLITE: Pacing = { intervalMs: 1000, timeoutMs: 60_000, attempts: 5, backoffMs: 2000 };
const MAX_REDIRECTS = 5;
const LONGEST_WAIT_MS = 10 * 60_000;
const LONGEST_INTERVAL_MS = 16_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** A failure that may pass, so the request is worth repeating. */
class PassingFailure extends Error {
  constructor(
    message: string,
    readonly status?: number,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** The site is up, but fails on this one page. */
export class BrokenPage extends Refusal {}

/** An address as an admin typed it, with a final slash so that relative links stay below it. */
export function parseSiteAddress(address: string): URL {
  const url = URL.parse(address.trim());
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new Refusal("invalid_input", `"${address}" is not an address that starts with https:// or http://.`);
  }
  if (url.username || url.password) {
    throw new Refusal("invalid_input", "The address must not hold a user name or a password.");
  }
  return new URL(url.pathname.replace(/\/?$/, "/").replace(/^\/+/, "/"), url.origin);
}

async function readBody(response: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > LIMITS.itemBytes) {
      throw new Refusal("too_large", `${response.url} answered with more than ${formatBytes(LIMITS.itemBytes)}.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function failureFor({ status, url, headers }: Response): Error {
  const problem = `${url} answered with status ${status}`;
  if (status === 429 || status === 408 || status >= 500) {
    return new PassingFailure(problem, status, retryAfterMs(headers.get("retry-after")));
  }
  if (status === 404 || status === 410) return new Refusal("not_found", `${problem}: it does not exist.`);
  const isDenied = status === 401 || status === 403;
  return new Refusal(isDenied ? "forbidden" : "invalid_input", `${problem}${isDenied ? ": access is denied" : ""}.`);
}

function parseJsonReply(reply: Reply): Reply & { json: unknown } {
  const text = reply.bytes.toString("utf8");
  if (/^\s*</.test(text)) {
    throw new Refusal("invalid_input", `${reply.url} answered with a web page, not JSON. Check the address.`);
  }
  try {
    return { ...reply, json: JSON.parse(text) };
  } catch {
    throw new PassingFailure(`${reply.url} answered with ${text.trim() ? "incomplete JSON" : "an empty page"}`);
  }
}

/** Reads from one host and no other, one request at a time, and waits when it is asked to. */
export class SiteClient {
  readonly address: URL;
  private readonly options: Pacing & SiteOptions;
  private nextRequestAt = 0;

  constructor(address: string, options: SiteOptions = {}) {
    this.address = parseSiteAddress(address);
    this.options = { ...POLITE, ...options };
  }

  /** Refuses any link that leaves the configured host and port. */
  resolve(link: string | URL, base: URL = this.address): URL {
    const url = URL.parse(link, base);
    if (!url || url.host !== this.address.host || !["http:", "https:"].includes(url.protocol)) {
      const shown = String(link).slice(0, 200);
      throw new Refusal("forbidden", `The link ${shown} was not followed: it leaves ${this.address.host}.`);
    }
    // A site behind a proxy often writes its own links with http.
    if (this.address.protocol === "https:") url.protocol = "https:";
    url.username = "";
    url.password = "";
    return url;
  }

  get(link: string | URL): Promise<Reply> {
    return this.getWithRetries(link, "*/*", (reply) => reply);
  }

  getJson(link: string | URL): Promise<Reply & { json: unknown }> {
    return this.getWithRetries(link, "application/json", parseJsonReply);
  }

  private async getWithRetries<T>(link: string | URL, accept: string, read: (reply: Reply) => T): Promise<T> {
    const url = this.resolve(link);
    for (let attempt = 1; ; attempt++) {
      try {
        return read(await this.follow(url, accept));
      } catch (error) {
        if (!(error instanceof PassingFailure)) throw error;
        this.backOff(error, attempt);
      }
    }
  }

  private backOff(failure: PassingFailure, attempt: number): void {
    const { attempts, backoffMs, intervalMs, onRetry } = this.options;
    const isThrottled = failure.status === 429;
    const code = isThrottled ? "rate_limited" : "unavailable";
    const waitMs = Math.max(failure.retryAfterMs, backoffMs * 2 ** (attempt - 1));
    if (attempt >= attempts) {
      throw new (failure.status === 500 ? BrokenPage : Refusal)(code, `${failure.message} (tried ${attempt} times).`);
    }
    if (waitMs > LONGEST_WAIT_MS) {
      throw new Refusal(code, `${failure.message} and asked us to wait ${Math.ceil(waitMs / 60_000)} minutes.`);
    }
    // Being throttled once means that the pace is too quick for the rest of the run too.
    if (isThrottled) this.options.intervalMs = Math.max(intervalMs, Math.min(intervalMs * 2, LONGEST_INTERVAL_MS));
    onRetry?.(`${failure.message}; trying again in ${Math.ceil(waitMs / 1000)} s.`);
    this.nextRequestAt = Math.max(this.nextRequestAt, Date.now() + waitMs);
  }

  private async follow(first: URL, accept: string): Promise<Reply> {
    let url = first;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const outcome = await this.request(url, accept);
      if (typeof outcome !== "string") return outcome;
      url = this.resolve(outcome, url);
    }
    throw new Refusal("invalid_input", `${first} redirects more than ${MAX_REDIRECTS} times.`);
  }

  /** Returns the reply, or the link that it redirects to. */
  private async request(url: URL, accept: string): Promise<Reply | string> {
    const { signal, intervalMs, timeoutMs } = this.options;
    await sleep(Math.max(0, this.nextRequestAt - Date.now()), undefined, { signal });
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await outboundFetch(url, {
        redirect: "manual",
        headers: { accept, "user-agent": "oopsdesk" },
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      }).finally(() => {
        this.nextRequestAt = Date.now() + intervalMs;
      });
      if (response.ok) return { url, headers: response.headers, bytes: await readBody(response) };
      await response.body?.cancel();
      const location = response.headers.get("location");
      if (REDIRECTS.has(response.status) && location) return location;
      throw failureFor(response);
    } catch (error) {
      if (isRefusal(error) || error instanceof PassingFailure || signal?.aborted) throw error;
      if (timeout.aborted) throw new PassingFailure(`${url} did not answer within ${timeoutMs / 1000} s`);
      throw new PassingFailure(
        `${url} could not be read: ${messageOf((error as Error).cause ?? error) || "no connection"}`,
      );
    }
  }
}
