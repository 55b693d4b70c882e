import { readAddress } from "@/lib/mail/address";
import { isBot } from "@/lib/mail/bots";
import type { Trailer } from "./trailers";

export type Assistant = { agent: string | null; model: string | null; tools: string[] };

const MODEL_NAME =
  /\b(?:chat-?gpt|gpt-?\d|gemini|copilot|codex|deepseek|qwen|llm|claude(?:$|[ :-]*(?:code|opus|sonnet|haiku|\d|<noreply)))/i;
const VENDOR_MAILBOX = /@(?:anthropic|openai|cursor)\.com$/;
/** Checkers that the kernel's own form lists after the model, and that are not AI by themselves. */
const ANALYSERS = /^(?:coccinelle|sparse|smatch|clang-tidy|checkpatch(?:\.pl)?|[ ,])+$/i;

function isAiCredit({ name, value }: Trailer): boolean {
  const address = readAddress(value);
  const namesModel = MODEL_NAME.test(value) || (!!address && isBot(address) && VENDOR_MAILBOX.test(address.address));
  // With a person's address, the tag thanks a colleague.
  if (name === "Assisted-by") return namesModel || (address ? isBot(address) : !ANALYSERS.test(value));
  return /^(?:Co-authored|Co-developed|Generated)-by$/.test(name) && namesModel;
}

/** The trailers by which the author disclosed AI use. None means undisclosed, never "no AI". */
export function aiDisclosures(trailers: Trailer[]): string[] {
  return [...new Set(trailers.filter(isAiCredit).map(({ value }) => value))];
}

/** Reads `LLM [TOOL…]`, the older `AGENT:MODEL [TOOL…]`, `agent (model)`, `Agent <model>` and a bare name. */
export function readAssistant(value: string): Assistant {
  const words = (text: string): string[] => text.split(/[\s,[\]]+/).filter(Boolean);
  if (/^LLM\b(?!:)/.test(value)) return { agent: null, model: null, tools: words(value).slice(1) };
  const [, agent, model, rest = ""] = /^([^:(<]+)[:(<]\s*([^\s)>@]+)(?:[)>]|\s|$)(.*)/.exec(value) ?? [];
  if (agent && model) return { agent: agent.trim(), model, tools: words(rest) };
  return { agent: value.replace(/<.*/, "").trim(), model: null, tools: [] };
}
