import type { KernelTree } from "@/lib/sources/kernel-tree";
import type { RunnerSettings } from "./settings";
import type { Target } from "./target";

export type TestFiles = {
  reproducer?: { language: "c" | "syz"; content: string | Uint8Array };
  config?: string | Uint8Array;
};

export type BenchRequest = TestFiles & {
  tree: KernelTree;
  commit: string;
  settings: RunnerSettings;
  /** Told what is starting, as a build may be silent for many minutes. */
  onActivity?: (activity: string) => void | Promise<void>;
  stop?: AbortSignal;
};

/** Nothing was learnt about the patch. */
export type Trouble = { outcome: "trouble"; problem: string; output: string };

export type Build = Trouble | { outcome: "built" | "nothing_to_build" | "does_not_build"; output: string };

export type Run =
  | Trouble
  | { outcome: "clean" | "does_not_build"; output: string }
  /** `crash` is null when a command said so by its exit status alone. */
  | { outcome: "crashed"; crash: Target | null; output: string };

/** Builds one commit, with or without a patch, and runs one reproducer on what it built last. */
export type Bench = {
  /** `diff` is known to apply. Null builds the control. */
  build(diff: string | null): Promise<Build>;
  /** Absent when there is only a build command. Runs count from 1. */
  run?: (number: number) => Promise<Run>;
  close(): Promise<void>;
};

export function trouble(problem: string, output = ""): Trouble {
  return { outcome: "trouble", problem, output };
}
