import { setTimeout as sleep } from "node:timers/promises";
import OpenAI, { APIConnectionError, APIError } from "openai";
import { z } from "zod";
import { messageOf, Refusal } from "@/lib/errors";
import { outboundFetch, retryAfterMs } from "@/lib/sources/outbound";
import { storable } from "@/lib/text/decode";

export type ModelSettings = { url: string; model: string; key: string | null; timeoutSeconds: number };
export type ChatMessage = { role: "system" | "user" | "assistant"; content: string };

/** `input` includes `cached`. The counts are the server's unless `estimated` says that it gave none. */
export type TokenUsage = { input: number; output: number; cached: number | null; estimated: boolean };
export type ModelReply = { text: string; cutOff: boolean; usage: TokenUsage };

const MAX_REPLY_CHARACTERS = 400_000;
const MAX_ERROR_CHARACTERS = 300;
/** Kernel code and crash text, full of hex and punctuation, take more tokens than prose. */
const CHARACTERS_PER_TOKEN = 2.5;

const tokenCount = z.int().min(0).max(100_000_000);
const usageSchema = z.object({
  prompt_tokens: tokenCount,
  completion_tokens: tokenCount,
  total_tokens: tokenCount.nullish().catch(null),
  prompt_tokens_details: z.object({ cached_tokens: tokenCount.nullish() }).nullish(),
});
/** Some servers answer with a list of parts, among which the model's reasoning may be. */
const contentSchema = z.union([
  z.string(),
  z
    .array(z.object({ type: z.string().optional(), text: z.string().optional().catch(undefined) }))
    .transform((parts) =>
      parts.map(({ type = "text", text = "" }) => (/^(?:output_)?text$/.test(type) ? text : "")).join(""),
    ),
]);
const completionSchema = z.object({
  choices: z.array(
    z.object({ message: z.object({ content: contentSchema.nullish() }), finish_reason: z.string().nullish() }),
  ),
  usage: usageSchema.nullish().catch(null),
});

export function estimateTokens(texts: string[]): number {
  return Math.ceil(texts.reduce((sum, text) => sum + text.length, 0) / CHARACTERS_PER_TOKEN);
}

/** A placeholder such as "none", given to a local server, is no secret, and hiding it would damage code. */
const SHORTEST_SECRET = 8;

export function withoutKey(text: string, key: string | null): string {
  return key && key.length >= SHORTEST_SECRET ? text.replaceAll(key, "[key]") : text;
}

const RETRY = { tries: 5, firstWaitMs: 2000, longestWaitMs: 5 * 60_000 };

/** A server that is busy or failing says so in a whole answer, and bills nothing. Null when waiting would not help. */
function waitBeforeRetry(error: unknown, tries: number): number | null {
  if (!(error instanceof APIError) || tries >= RETRY.tries || error.code === "insufficient_quota") return null;
  if (error.status !== 408 && error.status !== 429 && !(error.status >= 500)) return null;
  const asked = error.headers?.get("retry-after");
  const waitMs = asked ? Math.max(0, retryAfterMs(asked)) : RETRY.firstWaitMs * 2 ** (tries - 1);
  return waitMs <= RETRY.longestWaitMs ? waitMs : null;
}

/** Chat completions from any OpenAI-compatible endpoint. Every failure is a Refusal that does not hold the key. */
export class ModelClient {
  private readonly client: OpenAI;
  private limitField: "max_tokens" | "max_completion_tokens" = "max_tokens";

  constructor(private readonly settings: ModelSettings) {
    this.client = new OpenAI({
      baseURL: settings.url,
      // Every credential is given, or the SDK would send those in OPENAI_* variables to this endpoint.
      apiKey: settings.key ?? "unused",
      adminAPIKey: null,
      organization: null,
      project: null,
      defaultHeaders: settings.key ? {} : { Authorization: null },
      // The SDK also retries lost answers, which could be billed without appearing in the ledger.
      maxRetries: 0,
      logLevel: "off",
      fetch: outboundFetch,
      fetchOptions: { redirect: "error" },
    });
  }

  async complete(messages: ChatMessage[], maxTokens: number, stop?: AbortSignal): Promise<ModelReply> {
    for (let tries = 1; ; tries++) {
      // The SDK's own time limit ends with the headers; this one covers a body that never finishes.
      const deadline = AbortSignal.timeout(this.settings.timeoutSeconds * 1000);
      let body: unknown;
      try {
        body = await this.request(messages, maxTokens, stop ? AbortSignal.any([stop, deadline]) : deadline);
      } catch (error) {
        stop?.throwIfAborted();
        const limit = `${this.settings.timeoutSeconds} s (OOPSDESK_MODEL_TIMEOUT)`;
        if (deadline.aborted)
          throw new Refusal("unavailable", `The model server timed out: no answer within ${limit}.`);
        const waitMs = waitBeforeRetry(error, tries);
        if (waitMs === null) throw this.explain(error);
        await sleep(waitMs, undefined, { signal: stop }).catch(() => stop?.throwIfAborted());
        continue;
      }
      return this.read(body, messages);
    }
  }

  private async request(messages: ChatMessage[], maxTokens: number, signal: AbortSignal): Promise<unknown> {
    try {
      const request = { model: this.settings.model, messages, [this.limitField]: maxTokens };
      return await this.client.chat.completions.create(request, { signal });
    } catch (error) {
      // OpenAI's reasoning models refuse the older field, which is the only one that some other servers know.
      const wantsNewField =
        error instanceof APIError && error.status === 400 && /max_completion_tokens/.test(error.message);
      if (!wantsNewField || this.limitField !== "max_tokens") throw error;
      this.limitField = "max_completion_tokens";
      return this.request(messages, maxTokens, signal);
    }
  }

  private read(body: unknown, messages: ChatMessage[]): ModelReply {
    const completion = completionSchema.safeParse(body).data;
    if (!completion) throw notACompletion();
    const [choice] = completion.choices;
    const whole = choice?.message.content ?? "";
    const text = storable(withoutKey(whole, this.settings.key).slice(0, MAX_REPLY_CHARACTERS));
    const counted = completion.usage;
    const input = counted?.prompt_tokens ?? estimateTokens(messages.map((message) => message.content));
    const cached = counted?.prompt_tokens_details?.cached_tokens ?? null;
    return {
      text,
      cutOff: choice?.finish_reason === "length" || whole.length > MAX_REPLY_CHARACTERS,
      usage: {
        input,
        // Some servers count reasoning, which is billed as output, in the total alone.
        output: counted
          ? Math.max(counted.completion_tokens, (counted.total_tokens ?? 0) - input)
          : estimateTokens([whole]),
        cached: cached === null ? null : Math.min(cached, input),
        estimated: !counted,
      },
    };
  }

  private explain(error: unknown): Refusal {
    const server = `The model server at ${new URL(this.settings.url).host}`;
    if (error instanceof APIConnectionError) {
      return new Refusal("unavailable", `${server} cannot be reached (${rootCause(error)}). Check OOPSDESK_MODEL_URL.`);
    }
    if (!(error instanceof APIError)) return notACompletion();
    // These answers often quote part of the key, so their text is left out.
    if (error.status === 401 || error.status === 403) {
      return new Refusal("unavailable", `${server} refused the key (HTTP ${error.status}). Check OOPSDESK_MODEL_KEY.`);
    }
    const said = storable(
      withoutKey(error.message, this.settings.key).replace(/\s+/g, " ").slice(0, MAX_ERROR_CHARACTERS),
    );
    if (error.status === 429) {
      const seconds = Number(error.headers?.get("retry-after"));
      const when = seconds > 0 ? `in ${seconds} s` : "later";
      return new Refusal("rate_limited", `${server} hit its rate limit (HTTP ${said}). Try again ${when}.`);
    }
    const hint =
      error.status === 404 ? " Check OOPSDESK_MODEL, and that OOPSDESK_MODEL_URL ends in /v1 or the like." : "";
    return new Refusal("unavailable", `${server} answered with an error (HTTP ${said}).${hint}`);
  }
}

function notACompletion(): Refusal {
  const advice = "Check that OOPSDESK_MODEL_URL names an OpenAI-compatible API, such as http://127.0.0.1:8080/v1.";
  return new Refusal("unavailable", `The model server's answer is not a complete chat completion. ${advice}`);
}

function rootCause(error: Error): string {
  if (error.cause instanceof Error) return rootCause(error.cause);
  return (error as NodeJS.ErrnoException).code ?? messageOf(error);
}
