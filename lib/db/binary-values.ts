import { randomUUID } from "node:crypto";
import { SerialClient } from "./serial-client";

// Prisma passes every parameter through JSON, and Postgres then unescapes it. For the megabytes of an import that is
// most of the work. So Prisma is given a short token, and the driver sends the bytes that it stands for.

const ELEMENT_TYPES = { bytea: 17, text: 25, json: 114 } as const;

const waiting = new Map<unknown, Buffer>();

/** The pool's client. */
export class BinaryValuesClient extends SerialClient {
  override query(...args: unknown[]): ReturnType<SerialClient["query"]> {
    const config = args[0] as { values?: unknown[] };
    if (waiting.size > 0 && config.values) config.values = config.values.map((value) => waiting.get(value) ?? value);
    return super.query(...args);
  }
}

/** An array in Postgres's binary format. Text and JSON elements are UTF-8. */
function binaryArray(type: keyof typeof ELEMENT_TYPES, elements: (Uint8Array | null)[]): Buffer {
  const header = [1, 1, ELEMENT_TYPES[type], elements.length, 1];
  const size = elements.reduce((sum, element) => sum + 4 + (element?.length ?? 0), 4 * header.length);
  const array = Buffer.allocUnsafe(size);
  let at = 0;
  for (const field of header) at = array.writeInt32BE(field, at);
  for (const element of elements) {
    at = array.writeInt32BE(element?.length ?? -1, at);
    if (element) array.set(element, at);
    at += element?.length ?? 0;
  }
  return array;
}

/** `array` makes a parameter for the query, which must cast it to that type's array: `${array("text", texts)}::text[]`. */
export async function withBinaryArrays<Result>(
  query: (array: (...args: Parameters<typeof binaryArray>) => string) => Promise<Result>,
): Promise<Result> {
  const tokens: string[] = [];
  try {
    return await query((type, elements) => {
      const token = `binary:${randomUUID()}`;
      tokens.push(token);
      waiting.set(token, binaryArray(type, elements));
      return token;
    });
  } finally {
    for (const token of tokens) waiting.delete(token);
  }
}
