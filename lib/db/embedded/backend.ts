import { existsSync, fsyncSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { Refusal } from "@/lib/errors";
import { syncPath } from "../sync-path";

const POSTGRES_MAJOR = "19";

/** "copy" is a throwaway copy of the files, which needs no syncing. It and "backup" read each page once. */
export type Purpose = "serve" | "work" | "backup" | "copy";

const CACHE_MB: Record<Purpose, number> = { serve: 128, work: 32, backup: 8, copy: 8 };

type FileLayer = {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
};

/** Emscripten's file layer answers fsync without doing it. This reaches inside; backend.test.ts holds it. */
class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun?.push((module) => {
      const files = (module as unknown as { NODEFS: FileLayer }).NODEFS;
      files.stream_ops.fsync = ({ nfd, node }) => {
        files.tryFSOperation(() => (nfd === undefined ? syncPath(files.realPath(node)) : fsyncSync(nfd)));
        return 0;
      };
    });
    return { emscriptenOpts };
  }
}

function startParams(purpose: Purpose): string[] {
  // -F turns fsync off, and the default method, fdatasync, does nothing in Emscripten.
  const params = PGlite.defaultStartParams.filter((word) => word !== "-F" || purpose === "copy");
  return [...params, "-c", "wal_sync_method=fsync", "-c", `shared_buffers=${CACHE_MB[purpose]}MB`];
}

/** Made aside and renamed, so that an interrupted first start leaves no half-made database. */
async function createFiles(folder: string): Promise<void> {
  const unfinished = `${folder}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  await (await PGlite.create(unfinished, { extensions: { pg_trgm } })).close();
  for (const name of ["", ...readdirSync(unfinished, { recursive: true, encoding: "utf8" })]) {
    syncPath(join(unfinished, name));
  }
  renameSync(unfinished, folder);
  syncPath(dirname(folder));
  syncPath(dirname(dirname(folder)));
}

/** After `onPanic` is called Postgres is gone, and PGlite would spin for ever: it must end the thread. */
export async function openBackend(
  folder: string,
  purpose: Purpose,
  onPanic: (message: string) => void,
): Promise<PGlite> {
  if (!existsSync(folder)) await createFiles(folder);
  const major = readFileSync(join(folder, "PG_VERSION"), "utf8").trim();
  if (major !== POSTGRES_MAJOR) {
    throw new Refusal(
      "conflict",
      `This data folder holds Postgres ${major}, and this release embeds ${POSTGRES_MAJOR}. ` +
        "Run `oopsdesk backup` with the release that wrote it, then `oopsdesk restore` into a new folder.",
    );
  }
  let isOpen = false;
  let lastWords: string | undefined;
  const onStderr = (line: string): boolean => {
    const fatal = /^[\d :.-]+\S+ \[\d+\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1];
    if (fatal && isOpen) onPanic(fatal);
    lastWords ??= fatal;
    return false;
  };
  const options = { fs: new SyncingFS(folder), startParams: startParams(purpose), extensions: { pg_trgm }, onStderr };
  const backend = await PGlite.create(options).catch((error) => {
    throw lastWords ? new Error(lastWords) : error;
  });
  await backend.exec("SET TimeZone = 'UTC'");
  isOpen = true;
  return backend;
}
