import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

/** Tells a page its own address, to come back to after sign-in. */
export const PATH_HEADER = "x-oopsdesk-path";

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
  response.setHeader("Content-Security-Policy", policy);
  response.setHeader("X-Content-Type-Options", "nosniff");
  response.setHeader("Referrer-Policy", "same-origin");
  if (request.url?.startsWith("/api")) response.setHeader("Cache-Control", "no-store");
}
