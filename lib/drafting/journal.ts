import { messageOf, Refusal } from "@/lib/errors";
import { type ChatMessage, estimateTokens, type ModelClient, type TokenUsage } from "./model-client";
import { askAgain } from "./prompts";
import type { DraftLimits } from "./settings";

export type StepKind = "source" | "control" | "hypotheses" | "reflection" | "patches" | "apply" | "test";

/** The kinds of step that are a request to the model. */
export const MODEL_STEPS: StepKind[] = ["hypotheses", "reflection", "patches"];

export type DraftStep = {
  /** 0 for the preparation. */
  round: number;
  kind: StepKind;
  failed: boolean;
  summary: string;
  /** The model's reply, or a command's output. */
  detail: string;
  milliseconds: number;
  /** Null when the step asked no model, or when no answer came: what that request cost is unknown. */
  usage: TokenUsage | null;
};

export type Question<Answer> = {
  kind: StepKind;
  messages: ChatMessage[];
  /** What is repeated to the model when its reply cannot be read. */
  format: string;
  wanted: string;
  read: (reply: string) => Answer | null;
  describe: (answer: Answer) => string;
};

/** A reply shorter than this would be cut off before it said anything. */
const SHORTEST_USEFUL_REPLY = 128;

export const INTERRUPTED = "Drafting was interrupted.";

export class BudgetSpent extends Error {}

/** Records each step as it ends, so that a run that fails or is killed still has its cost; and keeps the budget. */
export class Journal {
  readonly steps: DraftStep[] = [];
  round = 0;
  private lastStepEnded = performance.now();
  /** How far the server's counts have exceeded the estimate, for tokenizers that are hungrier than assumed. */
  private correction = 1;

  constructor(
    private readonly model: ModelClient,
    private readonly limits: DraftLimits,
    private readonly onStep?: (step: DraftStep) => void | Promise<void>,
    private readonly stop?: AbortSignal,
  ) {}

  get tokensSpent(): number {
    return this.steps.reduce((sum, { usage }) => sum + (usage ? usage.input + usage.output : 0), 0);
  }

  async record(
    kind: StepKind,
    summary: string,
    more: Partial<Pick<DraftStep, "failed" | "detail" | "usage">> = {},
  ): Promise<void> {
    const milliseconds = Math.round(performance.now() - this.lastStepEnded);
    const step = { round: this.round, kind, summary, failed: false, detail: "", usage: null, milliseconds, ...more };
    this.steps.push(step);
    await this.onStep?.(step);
    this.lastStepEnded = performance.now();
  }

  private replyAllowance(promptTokens: number): number {
    const { tokens, replyTokens } = this.limits;
    const left = tokens - this.tokensSpent - promptTokens;
    if (left >= Math.min(replyTokens, SHORTEST_USEFUL_REPLY)) return Math.min(replyTokens, left);
    const next = `the next prompt alone takes about ${promptTokens}`;
    throw new BudgetSpent(`The token budget is reached: ${this.tokensSpent} of ${tokens} are spent, and ${next}.`);
  }

  /** Asks once more after a reply that cannot be read, and then gives up. */
  async ask<Answer>(question: Question<Answer>, isRepeat = false): Promise<Answer> {
    const { kind, messages } = question;
    const estimate = estimateTokens(messages.map(({ content }) => content));
    const allowance = this.replyAllowance(Math.ceil(estimate * this.correction));
    const { text, cutOff, usage } = await this.model.complete(messages, allowance, this.stop).catch(async (error) => {
      await this.record(kind, this.stop?.aborted ? INTERRUPTED : messageOf(error), { failed: true });
      throw error;
    });
    this.correction = Math.max(1, usage.input / estimate);
    const answer = question.read(text);
    if (answer !== null) {
      await this.record(kind, question.describe(answer), { detail: text, usage });
      return answer;
    }
    const why = cutOff ? ` It was cut off at ${allowance} tokens.` : "";
    await this.record(kind, `The reply holds no ${question.wanted}.${why}`, { failed: true, detail: text, usage });
    if (!isRepeat) return this.ask({ ...question, messages: askAgain(messages, text, question.format) }, true);
    const advice = cutOff ? "Raise the limit for a reply, or try a stronger model." : "Try a stronger model.";
    throw new Refusal(
      "invalid_input",
      `Bad reply: asked twice, the model gave no ${question.wanted} in the form asked for.${why} ${advice}`,
    );
  }
}
