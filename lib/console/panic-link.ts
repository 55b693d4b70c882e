import { constants, inflateSync } from "node:zlib";
import { INNER_NEWLINE } from "./line-order";

/** The link in drm_panic's QR code. A mailer may have wrapped its digits. */
const LINK = /(?:[?&]|&amp;)(zl?)=(\d{8,8000}(?:\n\d{1,200}$){0,200})/gm;
/** A QR code holds under 3 KB, so a log that unpacks to more than this is not the kernel's. */
const LARGEST_LOG = 128 * 1024;
const MOST_LINKS = 100;

/** Since Linux 6.15, "z": every seven bytes, little-endian, are 17 digits. */
function bytesOfWords(digits: string): number[] {
  return (digits.match(/\d{1,17}/g) ?? []).flatMap((word) =>
    Array.from({ length: Math.floor((word.length * 7) / 17) }, (_, at) =>
      Number((BigInt(word) >> BigInt(8 * at)) & 255n),
    ),
  );
}

/** Before that, "zl": every 13 bits are four digits, and the last group has the bits that were left. */
function bytesOfBits(digits: string): number[] {
  const groups = digits.match(/\d{1,4}/g) ?? [];
  const wholeBits = 13 * (groups.length - 1);
  const lastDigits = groups.at(-1)?.length;
  const lastBits = [8 - (wholeBits % 8), 16 - (wholeBits % 8)].find(
    (count) => Math.max(Math.floor((count + 1) / 3), 1) === lastDigits,
  );
  const bits = groups.map((group, index) =>
    Number(group)
      .toString(2)
      .padStart(index === groups.length - 1 ? (lastBits ?? 13) : 13, "0"),
  );
  return (bits.join("").match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
}

function unpack(bytes: number[]): string | null {
  try {
    // Without its checksum, so that a link which was cut short gives the lines that it has.
    const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: LARGEST_LOG };
    return inflateSync(Uint8Array.from(bytes.slice(0, -4)), options).toString();
  } catch {
    return null;
  }
}

/** Puts the log that a drm_panic link holds in the place of its digits. */
export function withPanicLinksOpened(text: string, clean: (log: string) => string): string {
  if (!text.includes("z=") && !text.includes("zl=")) return text;
  let links = 0;
  return text.replace(LINK, (link, key: string, rows: string) => {
    if (++links > MOST_LINKS) return link;
    const digits = rows.replaceAll("\n", "");
    const log = unpack(key === "z" ? bytesOfWords(digits) : bytesOfBits(digits));
    return log ? `\n${clean(log)}\n`.replaceAll("\n", INNER_NEWLINE) + rows.replace(/\d/g, "") : link;
  });
}
