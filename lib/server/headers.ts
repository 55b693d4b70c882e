import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";

/** Tells a page its own address, to come back to after sign-in. */
export const PATH_HEADER = "x-oopsdesk-path";

/** Tells sign-in whom a password comes from. */
export const CLIENT_HEADER = "x-oopsdesk-client";

const NEARBY = /^(?:127\.|10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|::1$|f[cd][\da-f]{2}:)/;

/** Only a proxy on our own network is believed, and only for the address that it added itself. */
export function clientAddress(peer: string, forwardedFor: string): string {
  const withoutMapping = (address: string): string => address.trim().replace(/^::ffff:/, "");
  const forwarded = withoutMapping(forwardedFor.split(",").at(-1) ?? "");
  const address = NEARBY.test(withoutMapping(peer)) && isIP(forwarded) ? forwarded : withoutMapping(peer);
  if (isIP(address) !== 6) return address;
  // One IPv6 customer has a whole /64.
  const zeros = ":0".repeat(Math.max(0, 9 - address.split(":").length));
  return address.replace("::", `${zeros}:`).split(":").slice(0, 4).join(":");
}

function contentSecurityPolicy(isDevelopment: boolean): string {
  const nonce = randomBytes(16).toString("base64");
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${isDevelopment ? " 'unsafe-eval'" : ""}`,
    // The charts are laid out with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export function prepareHeaders(request: IncomingMessage, response: ServerResponse, isDevelopment: boolean): void {
  const policy = contentSecurityPolicy(isDevelopment);
  // Next.js takes the nonce for its own scripts from the request.
  request.headers["content-security-policy"] = policy;
  request.headers[PATH_HEADER] = request.url?.replace(/[?&]_rsc=[^&]*$/, "");
  request.headers[CLIENT_HEADER] = clientAddress(
    request.socket.remoteAddress ?? "",
    String(request.headers["x-forwarded-for"]),
  );
  response.setHeader("Content-Security-Policy", policy);
  response.setHeader("X-Content-Type-Options", "nosniff");
  response.setHeader("Referrer-Policy", "same-origin");
  if (request.url?.startsWith("/api")) response.setHeader("Cache-Control", "no-store");
}
