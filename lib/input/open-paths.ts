import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { isRefusal } from "@/lib/errors";
import type { InputFile } from "./input-file";
import type { Rejection } from "./rejection";
import { Spool } from "./spool";

export { describeRejection, type Rejection } from "./rejection";

export type OpenedInput = { file: InputFile } | { folder: string } | { rejection: Rejection };

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  ENOTDIR: "There is no such file or folder.",
  EACCES: "Permission to read it was denied.",
  ELOOP: "It is a loop of symbolic links.",
};

/** Turns an error that the user can act on into a rejection, and rethrows any other. */
export function rejectionFor(file: string, error: unknown): Rejection {
  const reason = isRefusal(error) ? error.message : SYSTEM_ERRORS[(error as NodeJS.ErrnoException).code ?? ""];
  if (!reason) throw error;
  return { file, reason };
}

/**
 * Opens files, folders (recursively, in name order, without hidden entries), gzip and "-". Each file is valid
 * until the next is asked for. A folder that `claimsFolder` accepts is handed over whole instead of entered.
 */
export async function* openPaths(
  paths: string[],
  claimsFolder?: (path: string) => Promise<boolean>,
  visited = new Set<number>(),
): AsyncGenerator<OpenedInput> {
  for (const path of paths) {
    const name = path === "-" ? "standard input" : path;
    const spool = new Spool();
    try {
      const info = path === "-" ? null : await stat(path);
      if (!info?.isDirectory()) {
        const onDisk = info?.isFile() ? path : await spool.save(info ? createReadStream(path) : process.stdin);
        yield { file: await spool.open(name, onDisk) };
      } else if (await claimsFolder?.(path)) {
        yield { folder: path };
      } else if (!visited.has(info.ino)) {
        const entries = (await readdir(path)).filter((entry) => !entry.startsWith(".")).sort();
        const children = entries.map((entry) => join(path, entry));
        yield* openPaths(children, claimsFolder, new Set([...visited, info.ino]));
      }
    } catch (error) {
      yield { rejection: rejectionFor(name, error) };
    } finally {
      await spool.discard();
    }
  }
}
