import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { Refusal } from "@/lib/errors";
import { formatBytes, LIMITS } from "@/lib/input/limits";

export type GitCall = {
  /** The subcommand and its options. Only the program's own constants belong here. */
  command: string[];
  /** Revisions and ranges, which may come from anyone. */
  revisions?: string[];
  /** Paths, which may come from anyone. They are matched literally. */
  paths?: string[];
  input?: string | Uint8Array;
  /** Exit statuses other than 0 that are an answer, such as 1 for "no match". */
  answers?: number[];
  timeoutMs?: number;
};

export type GitResult = { status: number; bytes: Buffer; text: string; stderr: string };

const DEFAULT_TIMEOUT_MS = 120_000;
/** Git sets these for its hooks, and they would override the folder that was asked for. */
const REPOSITORY_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

function environment(): NodeJS.ProcessEnv {
  const variables: NodeJS.ProcessEnv = {
    ...process.env,
    LC_ALL: "C",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_LAZY_FETCH: "1",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
  };
  for (const name of REPOSITORY_VARIABLES) delete variables[name];
  return variables;
}

/** True when git would read the text as a revision and nothing else. */
export function isRevisionText(text: string): boolean {
  return /^[^-\p{Cc}]\P{Cc}*$/u.test(text);
}

function argumentsOf({ command, revisions = [], paths }: GitCall): string[] {
  const bad = revisions.find((revision) => !isRevisionText(revision)) ?? paths?.find((path) => path.includes("\0"));
  if (bad !== undefined) throw new Refusal("invalid_input", `${JSON.stringify(bad)} is not a git revision or path.`);
  return [...command, ...revisions, ...(paths ? ["--", ...paths] : [])];
}

type Running = {
  child: ChildProcessWithoutNullStreams;
  ended: Promise<Pick<GitResult, "stderr"> & { status: number | null }>;
};

function startGit(folder: string, call: GitCall, timeout?: number): Running {
  // A partial clone would fetch what it lacks, and older versions of git ignore GIT_NO_LAZY_FETCH.
  const offline = "protocol.allow=never";
  // By default, a walk through the kernel's history maps gigabytes of packs.
  const lean = ["core.packedGitLimit=128m", "core.packedGitWindowSize=16m"];
  const settings = ["core.quotePath=false", offline, ...lean].flatMap((setting) => ["-c", setting]);
  const child = spawn("git", ["-C", folder, ...settings, ...argumentsOf(call)], { env: environment(), timeout });
  let stderr = "";
  child.stdin.on("error", () => {}).end(call.input);
  child.stderr.on("data", (chunk: Buffer) => {
    stderr = `${stderr}${chunk}`.slice(0, 4000);
  });
  const ended: Running["ended"] = new Promise((resolve, reject) => {
    child.on("error", (error) => reject(new Refusal("unavailable", `git could not be started: ${error.message}`)));
    child.on("close", (status) => resolve({ status, stderr }));
  });
  return { child, ended };
}

function failure(folder: string, call: GitCall, stderr: string): Refusal {
  const reason = stderr.replace(/^(fatal|error): /, "").split("\n")[0];
  return new Refusal("invalid_input", `git ${call.command[0]} failed in ${folder}: ${reason}`);
}

/** For output of any length: git waits while the reader is busy, and is stopped when the reader stops. */
export async function* streamGit(folder: string, call: GitCall): AsyncGenerator<string> {
  const { child, ended } = startGit(folder, call);
  ended.catch(() => {});
  try {
    yield* child.stdout.setEncoding("utf8");
    const { status, stderr } = await ended;
    if (status !== 0) throw failure(folder, call, stderr);
  } finally {
    child.kill();
  }
}

/** Runs git in a folder, without a shell. Any failure is a Refusal that quotes git's reason. */
export async function runGit(folder: string, call: GitCall): Promise<GitResult> {
  const name = `git ${call.command[0]}`;
  const timeoutMs = call.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const { child, ended } = startGit(folder, call, timeoutMs);
  const output: Buffer[] = [];
  let size = 0;
  child.stdout.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > LIMITS.uploadBytes) child.kill();
    else output.push(chunk);
  });
  const { status, stderr } = await ended;

  if (size > LIMITS.uploadBytes)
    throw new Refusal("too_large", `${name} printed more than ${formatBytes(LIMITS.uploadBytes)}.`);
  if (status === null) throw new Refusal("unavailable", `${name} was stopped; its limit is ${timeoutMs / 1000} s.`);
  if (status !== 0 && !call.answers?.includes(status)) throw failure(folder, call, stderr);
  const bytes = Buffer.concat(output);
  return { status, bytes, text: bytes.toString(), stderr };
}
