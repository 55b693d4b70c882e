export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const SNIFF_BYTES = 4096;
const DECODERS = {
  "utf-8": new TextDecoder("utf-8"),
  "utf-16le": new TextDecoder("utf-16le"),
  "utf-16be": new TextDecoder("utf-16be"),
};

/** PowerShell and Notepad save logs as UTF-16, with or without a byte order mark. */
export function detectEncoding(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  if (!bytes.subarray(0, SNIFF_BYTES).includes(0)) return "utf-8";
  const pairs = Math.floor(Math.min(bytes.length, SNIFF_BYTES) / 2);
  let asciiFirst = 0;
  let asciiSecond = 0;
  for (let pair = 0; pair < pairs; pair++) {
    const [first, second] = [bytes[2 * pair], bytes[2 * pair + 1]];
    if (first && second === 0) asciiFirst++;
    if (first === 0 && second) asciiSecond++;
  }
  if (asciiFirst > pairs * 0.7) return "utf-16le";
  return asciiSecond > pairs * 0.7 ? "utf-16be" : "utf-8";
}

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

/** Never fails: invalid bytes become U+FFFD, and a byte order mark and NULs are dropped. Line ends are kept. */
export function decodeText(bytes: Uint8Array): string {
  return DECODERS[detectEncoding(bytes)].decode(bytes).replaceAll("\0", "");
}

/** Serial consoles emit stray bytes and runs of NULs, so only a high share of junk counts as binary. */
export function looksBinary(bytes: Uint8Array): boolean {
  const text = decodeText(bytes.subarray(0, 16 * SNIFF_BYTES));
  if (text.length === 0) return bytes.length > 3 && bytes.length <= 16 * SNIFF_BYTES;
  const junk = text.match(/[^\P{Cc}\s]|\uFFFD/gu)?.length ?? 0;
  return junk > text.length * 0.3;
}
