import { EnvHttpProxyAgent, fetch as fetchWith } from "undici";

const PROXY_VARIABLES = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"];
const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[::1\])$/;

let proxy: EnvHttpProxyAgent | undefined;

/** `fetch`, through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY name, which Node's own ignores. */
export const outboundFetch: typeof fetch = (input, init) => {
  const url = new URL(input instanceof Request ? input.url : input);
  if (LOOPBACK.test(url.hostname) || !PROXY_VARIABLES.some((name) => process.env[name])) return fetch(input, init);
  proxy ??= new EnvHttpProxyAgent();
  // The same interface, in the library's own copy of the types.
  return fetchWith(url, { ...(init as object), dispatcher: proxy }) as unknown as Promise<Response>;
};

/** How long a Retry-After header asks to wait, or 0. */
export function retryAfterMs(header: string | null | undefined): number {
  if (!header) return 0;
  return /^\d+(?:\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now() || 0;
}
