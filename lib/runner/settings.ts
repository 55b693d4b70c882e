import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { Refusal } from "@/lib/errors";

export type Environment = Record<string, string | undefined>;
export type Limit = { variable: string; initial: number; min: number; max: number };

/** `--flag` on the command line, or `variable` there and for the server. */
export const RUNNER_LIMITS = {
  runs: { variable: "OOPSDESK_DRAFT_RUNS", initial: 3, min: 1, max: 100, help: "times to run the reproducer" },
  runSeconds: {
    variable: "OOPSDESK_RUN_SECONDS",
    initial: 60,
    min: 1,
    max: 86_400,
    help: "seconds that the reproducer gets in the guest",
  },
  testTimeout: {
    variable: "OOPSDESK_DRAFT_TEST_TIMEOUT",
    initial: 1800,
    min: 1,
    max: 86_400,
    help: "seconds for one build, or one run of a command",
  },
} as const;

const CACHE_GIGABYTES = { variable: "OOPSDESK_BUILD_CACHE_GB", initial: 40, min: 0, max: 100_000 };

export type RunnerLimits = Record<keyof typeof RUNNER_LIMITS, number>;
export type RunnerOverrides = Partial<RunnerLimits> & { build?: string; test?: string };

export type SandboxSettings = {
  /** The operator has said that this machine may run anybody's code. */
  isDisposable: boolean;
  /** What it may read beside the system's programs, such as a toolchain. */
  readable: string[];
  /** Kept out even when they lie inside something readable. */
  hidden: string[];
  mayUseKvm: boolean;
};

export type RunnerSettings = RunnerLimits & {
  /** Shell commands. They come from the operator's flags or environment, never from a page, a report or a model. */
  build: string | null;
  test: string | null;
  cache: { folder: string; bytes: number };
  sandbox: SandboxSettings;
};

export function wholeNumberIn(text: string, { min, max }: Pick<Limit, "min" | "max">): number | null {
  const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
  return value >= min && value <= max ? value : null;
}

export function readNumber(environment: Environment, limit: Limit): number {
  const value = wholeNumberIn(environment[limit.variable] || String(limit.initial), limit);
  if (value !== null) return value;
  throw new Refusal("invalid_input", `${limit.variable} must be a whole number from ${limit.min} to ${limit.max}.`);
}

export function readLimits<Name extends string>(
  environment: Environment,
  limits: Record<Name, Limit>,
  overrides: Partial<Record<NoInfer<Name>, number>>,
): Record<Name, number> {
  const names = Object.keys(limits) as Name[];
  return Object.fromEntries(
    names.map((name) => [name, overrides[name] ?? readNumber(environment, limits[name])]),
  ) as Record<Name, number>;
}

/** Whether this process leaves tests to workers elsewhere, and drafts without them. */
export function testsAreOff(environment: Environment): boolean {
  return environment.OOPSDESK_TESTS === "0";
}

export function readRunnerSettings(environment: Environment, overrides: RunnerOverrides = {}): RunnerSettings {
  const cacheHome = environment.XDG_CACHE_HOME || join(homedir(), ".cache");
  const paths = (list = ""): string[] => list.split(delimiter).flatMap((path) => (path ? resolve(path) : []));
  return {
    ...readLimits(environment, RUNNER_LIMITS, overrides),
    build: (overrides.build ?? environment.OOPSDESK_DRAFT_BUILD)?.trim() || null,
    test: (overrides.test ?? environment.OOPSDESK_DRAFT_TEST)?.trim() || null,
    cache: {
      folder: resolve(
        /* turbopackIgnore: true */ environment.OOPSDESK_BUILD_CACHE || join(cacheHome, "oopsdesk/builds"),
      ),
      bytes: readNumber(environment, CACHE_GIGABYTES) * 1e9,
    },
    sandbox: {
      isDisposable: environment.OOPSDESK_DISPOSABLE_MACHINE === "1",
      readable: paths(environment.OOPSDESK_SANDBOX_READ),
      hidden: [homedir(), ...paths(environment.OOPSDESK_DATA)],
      mayUseKvm: environment.OOPSDESK_KVM !== "0",
    },
  };
}
