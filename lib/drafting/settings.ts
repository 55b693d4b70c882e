import { Refusal } from "@/lib/errors";
import {
  type Environment,
  type RunnerOverrides,
  type RunnerSettings,
  readLimits,
  readNumber,
  readRunnerSettings,
  testsAreOff,
} from "@/lib/runner/settings";
import type { ModelSettings } from "./model-client";

/** Every number that an operator can set: `--flag` on the command line, or `variable` there and for the server. */
export const DRAFT_LIMITS = {
  rounds: { variable: "OOPSDESK_DRAFT_ROUNDS", initial: 3, min: 1, max: 20, help: "rounds to try" },
  tokens: {
    variable: "OOPSDESK_DRAFT_TOKENS",
    initial: 200_000,
    min: 1,
    max: 50_000_000,
    help: "tokens to spend in all",
  },
  replyTokens: {
    variable: "OOPSDESK_DRAFT_REPLY_TOKENS",
    initial: 4096,
    min: 16,
    max: 100_000,
    help: "tokens in one reply",
  },
  sourceTokens: {
    variable: "OOPSDESK_DRAFT_SOURCE_TOKENS",
    initial: 12_000,
    min: 200,
    max: 500_000,
    help: "tokens of source code in a prompt",
  },
  hypotheses: {
    variable: "OOPSDESK_DRAFT_HYPOTHESES",
    initial: 3,
    min: 1,
    max: 9,
    help: "hypotheses to ask for in a round",
  },
  patches: { variable: "OOPSDESK_DRAFT_PATCHES", initial: 3, min: 1, max: 9, help: "patches to ask for in a round" },
} as const;

export type DraftLimits = Record<keyof typeof DRAFT_LIMITS, number>;

export type DraftSettings = {
  model: ModelSettings;
  tree: string;
  /** Null when tests are off. */
  runner: RunnerSettings | null;
  limits: DraftLimits;
};

export type DraftOverrides = Partial<DraftLimits> & RunnerOverrides & { tree?: string };

/** Node's fetch gives up on a silent server after 300 s, so a longer limit could not be kept. */
const MODEL_TIMEOUT = { variable: "OOPSDESK_MODEL_TIMEOUT", initial: 290, min: 1, max: 290 };

const REQUIRED = {
  OOPSDESK_MODEL_URL: "an OpenAI-compatible endpoint, such as http://127.0.0.1:8080/v1",
  OOPSDESK_MODEL: "the name of a model there",
  OOPSDESK_KERNEL_TREE: "a git checkout of the kernel",
};

export type MissingSetting = { variable: string; meaning: string };

export function missingSettings(environment: Environment): MissingSetting[] {
  return Object.entries(REQUIRED)
    .filter(([variable]) => !environment[variable]?.trim())
    .map(([variable, meaning]) => ({ variable, meaning }));
}

/** No message quotes a value: a key may have been put in the wrong variable. */
function readModel(environment: Environment): ModelSettings {
  const address = environment.OOPSDESK_MODEL_URL?.trim() ?? "";
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    const form = "an http or https address without a user, password or query, such as http://127.0.0.1:8080/v1";
    throw new Refusal("invalid_input", `OOPSDESK_MODEL_URL must be ${form}.`);
  }
  const key = environment.OOPSDESK_MODEL_KEY?.trim() || null;
  if (key && !/^[!-~]+$/.test(key)) {
    throw new Refusal("invalid_input", "OOPSDESK_MODEL_KEY holds a space or a character that no key has.");
  }
  return {
    url: url.href.replace(/\/(chat\/completions\/?)?$/, ""),
    model: environment.OOPSDESK_MODEL?.trim() ?? "",
    key,
    timeoutSeconds: readNumber(environment, MODEL_TIMEOUT),
  };
}

export function readDraftSettings(environment: Environment, overrides: DraftOverrides = {}): DraftSettings {
  const tree = overrides.tree ?? environment.OOPSDESK_KERNEL_TREE ?? "";
  const missing = missingSettings({ ...environment, OOPSDESK_KERNEL_TREE: tree });
  if (missing.length > 0) {
    const needs = missing.map(({ variable, meaning }) => `  ${variable}: ${meaning}\n`).join("");
    throw new Refusal(
      "unavailable",
      `Drafting is not set up. Set:\n${needs}  OOPSDESK_MODEL_KEY: if the endpoint needs a key`,
    );
  }
  const runner = testsAreOff(environment) ? null : readRunnerSettings(environment, overrides);
  return { model: readModel(environment), tree, runner, limits: readLimits(environment, DRAFT_LIMITS, overrides) };
}
