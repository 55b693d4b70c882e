import { spawn } from "node:child_process";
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

/** Runs git in a folder, without a shell. Any failure is a Refusal that quotes git's reason. */
export async function runGit(folder: string, call: GitCall): Promise<GitResult> {
  const name = `git ${call.command[0]}`;
  const timeoutMs = call.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const child = spawn("git", ["-C", folder, "-c", "core.quotePath=false", ...argumentsOf(call)], {
    env: environment(),
    timeout: timeoutMs,
  });
  const output: Buffer[] = [];
  let size = 0;
  let stderr = "";
  child.stdin.on("error", () => {}).end(call.input);
  child.stdout.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > LIMITS.uploadBytes) child.kill();
    else output.push(chunk);
  });
  child.stderr.on("data", (chunk: Buffer) => {
    stderr = `${stderr}${chunk}`.slice(0, 4000);
  });
  const status = await new Promise<number | null>((resolve, reject) => {
    child.on("error", (error) => reject(new Refusal("unavailable", `git could not be started: ${error.message}`)));
    child.on("close", resolve);
  });

  if (size > LIMITS.uploadBytes)
    throw new Refusal("too_large", `${name} printed more than ${formatBytes(LIMITS.uploadBytes)}.`);
  if (status === null) throw new Refusal("unavailable", `${name} was stopped; its limit is ${timeoutMs / 1000} s.`);
  if (status !== 0 && !call.answers?.includes(status)) {
    const reason = stderr.replace(/^(fatal|error): /, "").split("\n")[0];
    throw new Refusal("invalid_input", `${name} failed in ${folder}: ${reason}`);
  }
  const bytes = Buffer.concat(output);
  return { status, bytes, text: bytes.toString(), stderr };
}
