import type { Database } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { recordAudit } from "@/lib/services/access/audit";
import { figuresOf } from "@/lib/services/access/audit-values";
import { databaseFor } from "@/lib/services/access/reader";
import { PUBLIC_READING } from "@/lib/services/access/sign-in";
import { actorOfToken } from "@/lib/services/access/tokens";
import { type Actor, can, VISITOR } from "@/lib/services/actor";
import { readSetting } from "@/lib/services/settings";
import { storable } from "@/lib/text/decode";
import { API_ROOT, FROM_PAGE_HEADER } from "./address";
import type { Context, Operation } from "./operation";
import { OPERATIONS } from "./operations";
import { unlessRepeated } from "./repeats";
import { errorReply, jsonReply } from "./replies";
import { readInput } from "./request-input";

type Match = { operation: Operation; params: Record<string, string> };

// Fixed paths first, so that /clusters/changes is not read as the cluster "changes".
const ROUTES = OPERATIONS.toSorted((a, b) => a.path.split("{").length - b.path.split("{").length).map((operation) => ({
  operation,
  pattern: new RegExp(`^${API_ROOT}${operation.path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
}));

function decodeSegment(segment: string): string {
  try {
    return storable(decodeURIComponent(segment));
  } catch {
    throw new Refusal("invalid_input", "The address is not validly percent-encoded.");
  }
}

function findRoute(method: string, path: string): Match {
  const matching = ROUTES.filter(({ pattern }) => pattern.test(path));
  const route = matching.find(({ operation }) => operation.method === method);
  if (!route) {
    const methods = matching.map(({ operation }) => operation.method).join(" or ");
    throw new Refusal(
      "not_found",
      methods ? `This route takes ${methods}.` : `There is no such route. ${API_ROOT}/openapi.json lists them.`,
    );
  }
  const params = Object.entries(route.pattern.exec(path)?.groups ?? {}).map(([name, value]) => [
    name,
    decodeSegment(value),
  ]);
  return { operation: route.operation, params: Object.fromEntries(params) };
}

/** Whose token the request carries. Null if it has none. */
export async function bearerOf(request: Request, db: Database): Promise<Actor | null> {
  const token = /^Bearer\s+(.*)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  if (token === undefined) return null;
  const actor = await actorOfToken(db, token);
  if (!actor) throw new Refusal("unauthenticated", "This token is unknown or revoked.");
  return actor;
}

async function identify(request: Request, db: Database, signedIn: () => Promise<Actor | null>): Promise<Actor> {
  const bearer = await bearerOf(request, db);
  if (bearer) return bearer;
  const actor = await signedIn();
  // Another site can make a browser send our cookie, but cannot add a header to the request.
  if (actor && request.method !== "GET" && !request.headers.has(FROM_PAGE_HEADER)) {
    throw new Refusal("forbidden", "This request did not come from an Oopsdesk page. Scripts need an API token.");
  }
  return actor ?? VISITOR;
}

async function authorise(operation: Operation, actor: Actor, db: Database, request: Request): Promise<void> {
  const { access, agents, method, readingTokens } = operation;
  if (access === "anyone" || (actor.role === "agent" && agents)) return;
  if (actor.role === "visitor") {
    if (access === "visitor" && (await readSetting(db, PUBLIC_READING))) return;
    if (request.headers.has(FROM_PAGE_HEADER)) throw new Refusal("unauthenticated", "Sign in to do that.");
    throw new Refusal("unauthenticated", "Sign in, or send an API token as `Authorization: Bearer TOKEN`.");
  }
  if (can(actor, access)) {
    if (method === "GET" || readingTokens || actor.role !== "viewer" || actor.tokenId === null) return;
    throw new Refusal("forbidden", "A viewer token only reads.");
  }
  const needed = access === "visitor" ? "viewer" : access;
  throw new Refusal("forbidden", `This needs the ${needed} role, and yours is ${actor.role}.`);
}

async function runAudited(
  { operation, params }: Match,
  input: Record<string, unknown>,
  context: Context,
): Promise<unknown> {
  if (operation.unaudited) return operation.run(input, context);
  const before = await operation.before?.(input, context);
  const result = await operation.run(input, context);
  const target = new URL(context.request.url).pathname.slice(API_ROOT.length);
  const given = Object.fromEntries(Object.entries(input).filter(([name]) => !(name in params)));
  const values = { ...given, before, result: figuresOf(result) };
  await recordAudit(context.db, context.actor, operation.summary, target, values);
  return result;
}

/** Answers any request under /api/v1: route, authorise, validate, run, audit. */
export async function dispatch(
  request: Request,
  db: Database,
  signedIn: () => Promise<Actor | null>,
): Promise<Response> {
  try {
    const { pathname } = new URL(request.url);
    const { operation, params } = findRoute(request.method, pathname);
    const actor = await identify(request, db, signedIn);
    await authorise(operation, actor, db, request);
    const input = await readInput(operation, request, params);
    // What comes before sign-in has no reader yet.
    const context = { db: operation.access === "anyone" ? db : await databaseFor(db, actor), actor, request };
    const result = await (operation.method === "GET" || operation.readingTokens || input.preview === true
      ? operation.run(input, context)
      : unlessRepeated(operation, input, context, () => runAudited({ operation, params }, input, context)));
    return result instanceof Response ? result : jsonReply(result);
  } catch (error) {
    return errorReply(error);
  }
}
