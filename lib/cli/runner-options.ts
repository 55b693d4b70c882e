import { type Command, InvalidArgumentError } from "commander";
import { Refusal } from "@/lib/errors";
import { describeRejection, openPaths, rejectionFor } from "@/lib/input/open-paths";
import type { TestFiles } from "@/lib/runner/bench";
import { type Limit, RUNNER_LIMITS, type RunnerOverrides, wholeNumberIn } from "@/lib/runner/settings";
import { decodeText } from "@/lib/text/decode";

export type RunnerOptions = RunnerOverrides & { tree?: string; commit?: string; reproducer?: string; config?: string };

export async function readOneFile(path: string): Promise<Buffer> {
  for await (const input of openPaths([path], async () => true)) {
    if ("rejection" in input) throw new Refusal("invalid_input", describeRejection(input.rejection));
    if ("folder" in input) break;
    return await input.file.bytes().catch((error) => {
      throw new Refusal("invalid_input", describeRejection(rejectionFor(path, error)));
    });
  }
  throw new Refusal("invalid_input", `${path}: This is a folder; name one file.`);
}

export async function readTestFiles({ reproducer, config }: RunnerOptions): Promise<TestFiles> {
  const files: TestFiles = { config: config ? await readOneFile(config) : undefined };
  if (!reproducer) return files;
  const content = await readOneFile(reproducer);
  // What syzbot serves is saved under any name.
  const isC = /\.c(prog)?(\.gz)?$/.test(reproducer) || /^#include\b/m.test(decodeText(content));
  return { ...files, reproducer: { language: isC ? "c" : "syz", content } };
}

export function withLimitOptions(command: Command, limits: Record<string, Limit & { help: string }>): Command {
  for (const [name, limit] of Object.entries(limits)) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    command.option(`--${flag} <n>`, `${limit.help} (default: ${limit.initial})`, (text) => {
      const value = wholeNumberIn(text, limit);
      if (value === null) throw new InvalidArgumentError(`Give a whole number from ${limit.min} to ${limit.max}.`);
      return value;
    });
  }
  return command;
}

export function withRunnerOptions(command: Command): Command {
  command
    .option("--tree <dir>", "a git repository, which is only read (default: OOPSDESK_KERNEL_TREE)")
    .option("--commit <revision>", "the commit to patch (default: HEAD)")
    .option("--reproducer <file>", "a C program that shows the bug")
    .option("--config <file>", "a kernel config, or a fragment to put on top of tinyconfig")
    .option("--build <command>", "builds the worktree, in place of the built-in runner")
    .option("--test <command>", "runs the reproducer, in place of the built-in runner; exit 0 means no crash");
  return withLimitOptions(command, RUNNER_LIMITS);
}
