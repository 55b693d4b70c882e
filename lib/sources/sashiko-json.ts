import { createHash } from "node:crypto";
import { z } from "zod";
import { SEVERITIES, type Severity } from "@/lib/cost/finding";
import type { TokenCounts } from "@/lib/cost/money";
import { messageOf, Refusal } from "@/lib/errors";
import { storable } from "@/lib/text/decode";

export type SashikoClaim = {
  severity: Severity;
  preExisting: boolean;
  text: string;
  detail: string | null;
  file: string | null;
  line: number | null;
};

export type SashikoReview = {
  /** The same whether the review came alone or inside its patchset. */
  key: string;
  /** The patch's, else the series'. A review saved by itself names neither. */
  messageId: string | null;
  /** The first lines of the inline review, one of which is the patch's title. */
  openingLines: string[];
  model: string | null;
  tokens: TokenCounts;
  reviewedAt: Date | null;
  claims: SashikoClaim[];
};

const OPENING_LINES = 8;
const MOST_TOKENS = 2_000_000_000;

const text = z.string().transform(storable).nullish();
const tokenCount = z.number().int().min(0).max(MOST_TOKENS).nullish();
const id = z.union([z.number(), z.string()]).nullish();

const findingShape = z.object({
  problem: z.string().trim().min(1).transform(storable),
  severity: z.preprocess(
    (value) => (typeof value === "number" ? SEVERITIES[value - 1] : String(value).toLowerCase()),
    z.enum(SEVERITIES),
  ),
  severity_explanation: text,
  suggestion: text,
  preexisting: z.boolean().nullish(),
  locations: z
    .array(z.object({ file: text, line: z.int32().positive().nullish().catch(null) }))
    .nullish()
    .catch(null),
});

const outputShape = z.object({ findings: z.array(findingShape).nullish() });

const reviewShape = z.object({
  id,
  patch_id: id,
  model: text,
  provider: text,
  created_at: z.number().min(0).max(7e9).nullish().catch(null),
  inline_review: text,
  output: z.unknown().optional(),
  tokens_in: tokenCount,
  tokens_out: tokenCount,
  tokens_cached: tokenCount,
});

const patchsetShape = z.object({
  message_id: text,
  model_name: text,
  provider: text,
  patches: z.array(z.object({ id, message_id: text })).nullish(),
  reviews: z.array(z.unknown()),
});
type Patchset = z.infer<typeof patchsetShape>;

/** Keys come in alphabetical order and a review's logs are long, so the head may show only the early ones. */
export function isSashikoJson(head: string): boolean {
  const telltale = /"(?:inline_review|tokens_cached|baseline_logs|prompts_git_hash|prompts_hash)"\s*:/;
  return /^\s*[[{]/.test(head) && (telltale.test(head) || /"patches"\s*:[\s\S]*?"part_index"\s*:/.test(head));
}

/** Reads the answer of /api/patchset, /api/patch or /api/review, or a list of them. Skipped reviews are left out. */
export function readSashikoJson(json: unknown): { reviews: SashikoReview[]; problems: string[] } {
  const reviews: SashikoReview[] = [];
  const problems: string[] = [];
  const attempt = (where: string, read: () => void): void => {
    try {
      read();
    } catch (error) {
      problems.push(`${where}: ${error instanceof z.ZodError ? describe(error) : messageOf(error)}`);
    }
  };
  for (const [index, document] of [json].flat().entries()) {
    attempt(`Item ${index + 1}`, () => {
      const isPatchset = typeof document === "object" && document !== null && "reviews" in document;
      const patchset = isPatchset ? patchsetShape.parse(document) : { reviews: [document] };
      for (const [position, item] of patchset.reviews.entries()) {
        attempt(`Review ${isPatchset ? position + 1 : index + 1}`, () => reviews.push(...readReview(item, patchset)));
      }
    });
  }
  return { reviews, problems };
}

function readReview(item: unknown, patchset: Patchset): SashikoReview[] {
  const review = reviewShape.parse(item);
  const tokens = {
    input: review.tokens_in ?? null,
    output: review.tokens_out ?? null,
    cached: review.tokens_cached ?? null,
  };
  if (!review.output && !tokens.input && !tokens.output) return [];
  const patch = patchset.patches?.find((one) => one.id === review.patch_id);
  const claims = (outputOf(review.output).findings ?? []).map(claimOf);
  const identity = JSON.stringify([review.id, review.patch_id, review.created_at, tokens]);
  return [
    {
      key: createHash("sha256").update(identity).digest("hex").slice(0, 32),
      messageId: (patch?.message_id ?? patchset.message_id)?.replace(/^<|>$/g, "") || null,
      openingLines: (review.inline_review ?? "").split("\n", OPENING_LINES).map((line) => line.trim()),
      model: review.model ?? patchset.model_name ?? null,
      tokens: withCachedInput(tokens, review.provider ?? patchset.provider),
      reviewedAt: review.created_at ? new Date(review.created_at * 1000) : null,
      claims,
    },
  ];
}

/** The claude-cli provider counts only the input that was not cached, and the ledger counts it all. */
function withCachedInput({ input, output, cached }: TokenCounts, provider: string | null | undefined): TokenCounts {
  const isApart = provider === "claude-cli" || (cached ?? 0) > (input ?? 0);
  return { input: isApart && cached ? Math.min((input ?? 0) + cached, MOST_TOKENS) : input, output, cached };
}

/** Sashiko keeps the model's answer as JSON inside a string. */
function outputOf(output: unknown): z.infer<typeof outputShape> {
  if (typeof output !== "string") return outputShape.parse(output ?? {});
  try {
    return outputShape.parse(JSON.parse(output || "{}") ?? {});
  } catch (error) {
    if (error instanceof SyntaxError) throw new Refusal("invalid_input", `its output is not JSON (${error.message}).`);
    throw error;
  }
}

function claimOf(finding: z.infer<typeof findingShape>): SashikoClaim {
  const [place] = finding.locations ?? [];
  return {
    severity: finding.severity,
    preExisting: finding.preexisting ?? false,
    text: finding.problem,
    detail: [finding.severity_explanation, finding.suggestion].filter(Boolean).join("\n\n") || null,
    file: place?.file ?? null,
    line: place?.line ?? null,
  };
}

function describe({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.join(".") || "the value"} is wrong (${issue?.message}).`;
}
