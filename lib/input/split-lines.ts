const NEWLINE = 0x0a;
const CR = 0x0d;

export type InputLine = {
  number: number;
  /** Without the "\n", but with any "\r". Empty when the line is too long. */
  bytes: Buffer;
  tooLong: boolean;
};

/** Holds no more than one line in memory, and none of a line that is over the limit. */
export async function* splitLines(chunks: AsyncIterable<Buffer>, maxLineBytes: number): AsyncGenerator<InputLine> {
  let number = 0;
  let parts: Buffer[] = [];
  let length = 0;
  const finishLine = (): InputLine => {
    const tooLong = length > maxLineBytes;
    const bytes = tooLong ? Buffer.alloc(0) : parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
    parts = [];
    length = 0;
    return { number: ++number, bytes, tooLong };
  };
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      length += end - start;
      if (length <= maxLineBytes) parts.push(chunk.subarray(start, end));
      if (newline >= 0) yield finishLine();
      start = end + 1;
    }
  }
  if (length > 0) yield finishLine();
}

/** Makes every line end "\n". A run of "\r" before a "\n" is one end, as left by converting to CRLF twice. */
export async function* withPlainLineEnds(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held = 0;
  for await (const chunk of chunks) {
    if (held === 0 && !chunk.includes(CR)) {
      yield chunk;
      continue;
    }
    // What the last "\r"s mean depends on the next chunk.
    const end = chunk.findLastIndex((byte) => byte !== CR) + 1;
    if (end > 0) {
      const text = "\r".repeat(held) + chunk.toString("latin1", 0, end);
      yield Buffer.from(
        text.replace(/\r+\n?/g, (run) => "\n".repeat(run.endsWith("\n") ? 1 : run.length)),
        "latin1",
      );
      held = 0;
    }
    held += chunk.length - end;
  }
}
