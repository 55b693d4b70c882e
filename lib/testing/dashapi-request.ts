import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { packageRoot } from "@/lib/installation";

const BOUNDARY = "0123456789".repeat(6);
export const DASHAPI_CONTENT_TYPE = `multipart/form-data; boundary=${BOUNDARY}`;

/** A body written by Go's own multipart, gzip and JSON encoders, called as syz-manager calls them. */
export function recordedDashapiBody(name: "crash" | "crash-with-reproducer", key: string): Buffer {
  const recorded = readFileSync(join(packageRoot(), "lib/sources/fixtures/dashapi", `${name}.multipart`), "latin1");
  return Buffer.from(recorded.replace("KEY_GOES_HERE", key), "latin1");
}

/** The same framing around any payload. Bytes are sent as they are, anything else as gzipped JSON. */
export function dashapiBody(method: string, key: string, payload: object): Buffer {
  const fields = {
    client: "lab",
    key,
    method,
    payload: Buffer.isBuffer(payload) ? payload : gzipSync(`${JSON.stringify(payload)}\n`),
  };
  const parts = Object.entries(fields).flatMap(([name, value]) => [
    `--${BOUNDARY}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n`,
    value,
    "\r\n",
  ]);
  return Buffer.concat(
    [...parts, `--${BOUNDARY}--\r\n`].map((part) => (typeof part === "string" ? Buffer.from(part) : part)),
  );
}
