import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

const SAMPLE_BYTES = 64 * 1024;

/** Text that Postgres will store: it refuses NULs, and unpaired surrogates inside JSON. */
export function storable(text: string): string {
  return text.replaceAll("\0", "").toWellFormed();
}

/** Postgres refuses the escapes that JSON.stringify writes for a NUL and for half a surrogate pair. */
export function storableJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\u")) return json;
  return json.replace(/\\(?:\\|u0000|ud[89a-f]..)/g, (found) => (found === "\\\\" ? found : ""));
}

/** UTF-8, unless a byte order mark says UTF-16. Never fails: invalid bytes become U+FFFD, and NULs are dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replaceAll("\0", "");
}

/** Serial consoles emit stray bytes and runs of NULs, so only a high share of junk counts as binary. */
export function looksBinary(bytes: Uint8Array): boolean {
  const text = decodeText(bytes.subarray(0, SAMPLE_BYTES));
  if (text.length === 0) return bytes.length > 3 && bytes.length <= SAMPLE_BYTES;
  const junk = text.match(/[^\P{Cc}\s]|\uFFFD/gu)?.length ?? 0;
  return junk > text.length * 0.3;
}
