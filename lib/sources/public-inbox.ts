import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "@/lib/errors";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import { type GitResult, runGit } from "./git";
import type { Checkpoints, FetchedItem, SyncStep } from "./sync-step";

const COMMITS_PER_STEP = 200;

/** Version 2 keeps each message as the file `m`; version 1 names it by the hash of its Message-ID. */
const ADDED_MESSAGE = /^:\d+ \d+ \w+ (\w+) [AM]\t(?:m|[0-9a-f]{2}\/[0-9a-f]{38})$/;

type Epoch = { name: string; gitDir: string };
type MessageBlob = { commit: string; blob: string };

function git(epoch: Epoch, command: string[], input: string[] = []): Promise<GitResult> {
  return runGit(epoch.gitDir, { command, input: input.map((line) => `${line}\n`).join("") });
}

async function gitLines(epoch: Epoch, command: string[], input: string[]): Promise<string[]> {
  return (await git(epoch, command, input)).text.split("\n").filter(Boolean);
}

function gitDirOf(folder: string): string | undefined {
  return [join(folder, ".git"), folder].find(
    (dir) => existsSync(join(dir, "HEAD")) && existsSync(join(dir, "objects")),
  );
}

/** Accepts an inbox with git/0.git, git/1.git and so on, its git/ folder, or one repository. Oldest first. */
export function findEpochs(path: string): Epoch[] {
  const single = gitDirOf(path);
  if (single) return [{ name: basename(path), gitDir: single }];
  const folder = existsSync(join(path, "git")) ? join(path, "git") : path;
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => /^\d+(?:\.git)?$/.test(name));
  } catch {
    throw new Refusal("not_found", `${path} is not a folder that can be read.`);
  }
  const epochs = names
    .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
    .flatMap((name) => {
      const gitDir = gitDirOf(join(folder, name));
      return gitDir ? { name, gitDir } : [];
    });
  if (epochs.length > 0) return epochs;
  throw new Refusal("invalid_input", `${path} is not a public-inbox: it is no git repository and has no git/0.git.`);
}

async function newCommits(epoch: Epoch, lastRead: string | undefined, since: Date | undefined): Promise<string[]> {
  const tips = await gitLines(epoch, ["cat-file", "--batch-check"], ["HEAD", "refs/heads/master", lastRead ?? "none"]);
  const [head, master, last] = tips.map((line) => /^(\w+) commit /.exec(line)?.[1]);
  const tip = head ?? master;
  if (!tip) return [];
  // A purge rewrites history and may drop the commit read last. Reading it all again adds nothing twice.
  const range = lastRead && last ? [tip, `^${last}`] : [tip];
  const lines = await gitLines(epoch, ["rev-list", "--reverse", "--timestamp", "--stdin"], range);
  return lines.flatMap((line) => {
    const [seconds, commit = ""] = line.split(" ");
    return since && Number(seconds) * 1000 < since.getTime() ? [] : commit;
  });
}

async function messageBlobs(epoch: Epoch, commits: string[]): Promise<MessageBlob[]> {
  const blobs: MessageBlob[] = [];
  let commit = "";
  for (const line of await gitLines(epoch, ["diff-tree", "--stdin", "-r", "--root", "--no-renames"], commits)) {
    const blob = ADDED_MESSAGE.exec(line)?.[1];
    if (blob) blobs.push({ commit, blob });
    else if (!line.startsWith(":")) commit = line;
  }
  return blobs;
}

async function readMessages(epoch: Epoch, blobs: MessageBlob[]): Promise<FetchedItem[]> {
  const headers = await gitLines(
    epoch,
    ["cat-file", "--batch-check"],
    blobs.map(({ blob }) => blob),
  );
  const sized = blobs.map((message, index) => ({ ...message, size: Number(headers[index]?.split(" ")[2]) }));
  const fits = (size: number): boolean => size <= LIMITS.itemBytes;
  const { bytes: output } = await git(
    epoch,
    ["cat-file", "--batch"],
    sized.flatMap(({ blob, size }) => (fits(size) ? blob : [])),
  );
  let offset = 0;
  return sized.map(({ commit, size }): FetchedItem => {
    const origin = `${epoch.name}, commit ${commit.slice(0, 12)}`;
    if (!fits(size)) {
      const problem = Number.isNaN(size) ? "missing from the repository" : `over ${formatBytes(LIMITS.itemBytes)}`;
      return { kind: "rejection", rejection: { file: origin, reason: `The message is ${problem}.` } };
    }
    const start = output.indexOf("\n", offset) + 1;
    offset = start + size + 1;
    return { kind: "message", origin, bytes: output.subarray(start, start + size) };
  });
}

/** The messages committed since the last run. The mirror is only read: whoever keeps it also updates it. */
export async function* syncPublicInbox(path: string, checkpoints: Checkpoints, since?: Date): AsyncGenerator<SyncStep> {
  const pending: [Epoch, string[]][] = [];
  for (const epoch of findEpochs(path))
    pending.push([epoch, await newCommits(epoch, checkpoints.get(epoch.name), since)]);
  const total = pending.reduce((sum, [, commits]) => sum + commits.length, 0);
  let done = 0;
  for (const [epoch, commits] of pending) {
    for (let start = 0; start < commits.length; start += COMMITS_PER_STEP) {
      const batch = commits.slice(start, start + COMMITS_PER_STEP);
      done += batch.length;
      yield {
        items: await readMessages(epoch, await messageBlobs(epoch, batch)),
        checkpoints: { [epoch.name]: batch.at(-1) as string },
        progress: { done, total },
      };
    }
  }
}
