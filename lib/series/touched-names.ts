import { unique } from "@/lib/collections";

const CHANGED_FILE = /^(?:\+\+\+ b|--- a)\/(\S{1,300})/gm;
/** In a hunk's heading, or on a line that starts a definition. */
const DEFINED = /^(?:@@[^@\n]{1,60}@@ |[ +-](?=[a-zA-Z_]))[^(\n=;]{0,160}?\b([a-zA-Z_]\w{2,80})\(/gm;
const MOST_NAMES = 300;

/** What people search a diff by: its files, with and without their folders, and the functions that it changes. */
export function touchedNames(diff: string): string[] {
  const paths = [...diff.matchAll(CHANGED_FILE)].map(([, path = ""]) => path);
  const functions = [...diff.matchAll(DEFINED)].map(([, name = ""]) => name);
  return unique([...paths.flatMap((path) => [path, path.slice(path.lastIndexOf("/") + 1)]), ...functions]).slice(
    0,
    MOST_NAMES,
  );
}
