import { hash } from "node:crypto";

/** `sha256` is what a log is known by. `exactSha256` is that of its very bytes, where the two differ. */
export type LogHashes = { sha256: string; exactSha256?: string };

const BYTE_ORDER_MARK = "\xef\xbb\xbf";

/** A clipboard, a browser or an editor changes line ends and the blank lines around a log. It stays the same log. */
export function logHashes(bytes: Uint8Array): LogHashes {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  const trimmed = (text.startsWith(BYTE_ORDER_MARK) ? text.slice(BYTE_ORDER_MARK.length) : text).trim();
  const plain = `${trimmed.includes("\r") ? trimmed.replace(/\r{1,4}\n/g, "\n") : trimmed}\n`;
  const exactSha256 = hash("sha256", bytes);
  return plain === text
    ? { sha256: exactSha256 }
    : { sha256: hash("sha256", Buffer.from(plain, "latin1")), exactSha256 };
}
