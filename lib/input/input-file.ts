import { createReadStream } from "node:fs";
import { open, readFile, stat } from "node:fs/promises";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { Refusal } from "@/lib/errors";
import { decodeText } from "@/lib/text/decode";
import { formatBytes, LIMITS } from "./limits";
import { type InputLine, splitLines, withPlainLineEnds } from "./split-lines";

const HEAD_BYTES = 64 * 1024;
const UTF8_BOM_BYTES = 3;

/** One file to read, already decompressed. Its format is told from `head`, never from its name. */
export class InputFile {
  /** How far reading has come, for progress bars. */
  bytesRead = 0;

  private constructor(
    /** What the user calls it; for messages. */
    readonly name: string,
    private readonly path: string,
    readonly size: number,
    readonly head: Buffer,
  ) {}

  static async open(name: string, path: string): Promise<InputFile> {
    const handle = await open(path);
    try {
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
      return new InputFile(name, path, (await stat(path)).size, buffer.subarray(0, bytesRead));
    } finally {
      await handle.close();
    }
  }

  get headText(): string {
    return decodeText(this.head);
  }

  /** The whole file, byte for byte. */
  async bytes(): Promise<Buffer> {
    if (this.size > LIMITS.itemBytes) {
      const sizes = `${formatBytes(this.size)}; the limit is ${formatBytes(LIMITS.itemBytes)}`;
      throw new Refusal("too_large", `The file is ${sizes}. Cut out the part that matters, or split it.`);
    }
    const bytes = await readFile(this.path);
    this.bytesRead = this.size;
    return bytes;
  }

  async text(): Promise<string> {
    return decodeText(await this.bytes());
  }

  /** Streams lines of any file size. UTF-16 is turned into UTF-8 and a byte order mark is dropped. */
  lines(): AsyncGenerator<InputLine> {
    return splitLines(this.chunks(), LIMITS.itemBytes);
  }

  /** As `lines`, for text whose line ends need not be kept: LF, CRLF and CR all end a line. */
  textLines(): AsyncGenerator<InputLine> {
    return splitLines(withPlainLineEnds(this.chunks()), LIMITS.itemBytes);
  }

  private async *chunks(): AsyncGenerator<Buffer> {
    const encoding = getBOMEncoding(this.head);
    const decoder = encoding && encoding !== "utf-8" ? new TextDecoder(encoding) : null;
    this.bytesRead = encoding === "utf-8" ? UTF8_BOM_BYTES : 0;
    for await (const chunk of createReadStream(this.path, { start: this.bytesRead })) {
      this.bytesRead += chunk.length;
      yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
    }
  }
}
