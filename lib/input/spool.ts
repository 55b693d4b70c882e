import { createReadStream, createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { Refusal } from "@/lib/errors";
import { InputFile } from "./input-file";
import { formatBytes, LIMITS } from "./limits";
import { createTemporaryFolder } from "./temporary-folder";

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/**
 * Private temporary files for uploads, pipes and gzip. A file is unpacked whole before anything reads it,
 * so a truncated or oversized one is refused before any of it is stored.
 */
export class Spool {
  private folder: Promise<string> | undefined;
  private count = 0;

  /** Returns the path of the copy. */
  async save(chunks: Chunks, maxBytes: number = LIMITS.fileBytes): Promise<string> {
    this.folder ??= createTemporaryFolder(tmpdir());
    const path = join(await this.folder, String(this.count++));
    let written = 0;
    async function* limited(): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        written += chunk.length;
        if (written > maxBytes)
          throw new Refusal("too_large", `The input is over the limit of ${formatBytes(maxBytes)}.`);
        yield chunk;
      }
    }
    await pipeline(limited, createWriteStream(path));
    return path;
  }

  async open(name: string, path: string): Promise<InputFile> {
    const file = await InputFile.open(name, path);
    if (file.head[0] !== 0x1f || file.head[1] !== 0x8b) return file;
    return InputFile.open(name, await this.gunzip(path, file.size));
  }

  async discard(): Promise<void> {
    if (this.folder) await rm(await this.folder, { recursive: true, force: true });
    this.folder = undefined;
  }

  private async gunzip(path: string, packedBytes: number): Promise<string> {
    const maxBytes = Math.min(LIMITS.fileBytes, Math.max(LIMITS.itemBytes, packedBytes * LIMITS.gzipRatio));
    const gunzip = createGunzip({ chunkSize: 256 * 1024 });
    // A failure on either side also ends the iteration below, which reports it.
    pipeline(createReadStream(path), gunzip).catch(() => {});
    try {
      return await this.save(gunzip, maxBytes);
    } catch (error) {
      const code = (error as NodeJS.ErrnoException).code;
      if (code === "too_large") {
        const limit = `${formatBytes(maxBytes)}, the limit for a gzip file of ${formatBytes(packedBytes)}`;
        throw new Refusal("too_large", `The file unpacks to more than ${limit}.`);
      }
      if (code === "Z_BUF_ERROR")
        throw new Refusal("invalid_input", "The gzip file is truncated. Download or copy it again.");
      if (code?.startsWith("Z_")) throw new Refusal("invalid_input", "The gzip file is damaged.");
      throw error;
    }
  }
}
