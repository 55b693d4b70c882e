import type { Database } from "@/lib/db/client";
import { isRefusal, orNotFound, Refusal } from "@/lib/errors";
import { crashedRevisions } from "@/lib/identity/crashed-revision";
import { type TreeCommit, treeCommits } from "@/lib/services/sightings/local-trees";
import { findReport } from "./reports";

export type LastChange = { hash: string; title: string; author: string; date: Date };

export type FrameSource = {
  commit: string;
  /** False when no tree has the commit that crashed, so that the line may have moved. */
  isExact: boolean;
  firstLine: number;
  text: string;
  /** Of the frame's own line. Null when the tree's history does not reach it. */
  lineChange: LastChange | null;
  /** The latest of all the lines shown. */
  latestChange: LastChange | null;
};

const LINES_AROUND = 8;
const BLAME_TIMEOUT_MS = 15_000;
const BLAME_ENTRY = /^([0-9a-f]{40,64}) \d+ (\d+).*\n((?:[^\t].*\n)+)/gm;

async function lastChanges(
  { tree, commit }: TreeCommit,
  file: string,
  first: number,
  last: number,
): Promise<Map<number, LastChange>> {
  const command = ["blame", "--line-porcelain", "--no-textconv", "--no-ignore-revs-file", `-L${first},${last}`];
  const { text } = await tree
    .git({ command, revisions: [commit], paths: [file], timeoutMs: BLAME_TIMEOUT_MS })
    .catch((error) => {
      if (!isRefusal(error)) throw error;
      return { text: "" };
    });
  const changes = new Map<number, LastChange>();
  for (const [, hash = "", line, headers = ""] of text.matchAll(BLAME_ENTRY)) {
    const header = (name: string): string => new RegExp(`^${name} (.*)`, "m").exec(headers)?.[1] ?? "";
    // Where history ends, git blames the first commit for everything before it.
    if (/^boundary$/m.test(headers)) continue;
    const date = new Date(Number(header("committer-time")) * 1000);
    changes.set(Number(line), { hash, title: header("summary"), author: header("author"), date });
  }
  return changes;
}

/** The lines around a frame of a report. Only its frames can be asked for, so this is no way to browse a tree. */
export async function readFrameSource(
  db: Database,
  { id, file, line }: { id: number; file: string; line: number },
): Promise<FrameSource> {
  const report = orNotFound(await findReport(db, id), `Report ${id}`);
  const frames = report.crash?.stacks.flatMap((stack) => stack.frames) ?? [];
  orNotFound(
    frames.find((frame) => frame.file === file && frame.line === line),
    `A frame at ${file}:${line}`,
  );
  const revisions = crashedRevisions(report);
  for (const place of await treeCommits(db, [...revisions.map(({ revision }) => revision), "HEAD"])) {
    const lines = (await place.tree.readFile(file, place.commit))?.replace(/\n$/, "").split("\n") ?? [];
    if (lines.length < line) continue;
    const [first, last] = [Math.max(1, line - LINES_AROUND), Math.min(lines.length, line + LINES_AROUND)];
    const changes = await lastChanges(place, file, first, last);
    return {
      commit: place.commit,
      isExact: revisions.some(({ revision, isExact }) => isExact && revision === place.revision),
      firstLine: first,
      text: lines.slice(first - 1, last).join("\n"),
      lineChange: changes.get(line) ?? null,
      latestChange: [...changes.values()].sort((a, b) => +b.date - +a.date)[0] ?? null,
    };
  }
  throw new Refusal("not_found", `No tree on the server has line ${line} of ${file}.`);
}
