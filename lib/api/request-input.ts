import { Refusal } from "@/lib/errors";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import { decodeText, storable } from "@/lib/text/decode";
import { FROM_PAGE_HEADER } from "./address";
import { describeIssues } from "./describe-issues";
import type { Operation } from "./operation";

/** A request's body in pieces. An oversized one is refused by its header when it has one, before any is read. */
export async function* bodyChunks(request: Request, maxBytes: number): AsyncGenerator<Uint8Array> {
  const tooLarge = new Refusal("too_large", `The request is over the limit of ${formatBytes(maxBytes)}.`);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge;
  const reader = request.body?.getReader();
  let received = 0;
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    received += piece.value.length;
    if (received > maxBytes) throw tooLarge;
    yield piece.value;
  }
}

export async function bodyBytes(request: Request, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of bodyChunks(request, maxBytes)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

async function jsonBody(request: Request): Promise<object> {
  const text = decodeText(await bodyBytes(request, LIMITS.jsonBodyBytes));
  let body: unknown;
  try {
    body = JSON.parse(text.trim() || "{}", (_, value) => (typeof value === "string" ? storable(value) : value));
  } catch {
    throw new Refusal("invalid_input", "The request's body is not valid JSON.");
  }
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw new Refusal("invalid_input", "The request's body must be a JSON object.");
}

export function takesJsonBody({ method, rawBody }: Operation): boolean {
  return method !== "GET" && method !== "DELETE" && !rawBody;
}

export async function readInput(
  operation: Operation,
  request: Request,
  params: object,
): Promise<Record<string, unknown>> {
  const query = [...new URL(request.url).searchParams]
    .filter(([, value]) => value)
    .map(([key, value]) => [key, storable(value)]);
  const given = takesJsonBody(operation) ? await jsonBody(request) : Object.fromEntries(query);
  // A misspelt field must not be dropped in silence.
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(operation.input.shape, key));
  if (unknown) {
    const known = Object.keys(operation.input.shape).filter((key) => !(key in params));
    throw new Refusal(
      "invalid_input",
      `There is no field "${unknown.slice(0, 60)}". The fields are: ${known.join(", ") || "none"}.`,
    );
  }
  const parsed = operation.input.safeParse(
    { ...given, ...params },
    { error: (issue) => (issue.input === undefined ? "is missing" : undefined) },
  );
  if (parsed.success) return parsed.data;
  throw new Refusal(
    "invalid_input",
    describeIssues(parsed.error.issues, request.headers.has(FROM_PAGE_HEADER) ? "person" : "program"),
  );
}
