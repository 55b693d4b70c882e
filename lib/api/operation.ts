import { z } from "zod";
import type { Database } from "@/lib/db/client";
import type { Access, Actor } from "@/lib/services/actor";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export type Context = { db: Database; actor: Actor; request: Request };

/** One route of /api/v1. The pages change things only through these, so each rule is checked in one place. */
export type Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown, Route extends string = string> = {
  /** The method and the path below /api/v1, such as "GET /clusters/{id}". */
  route: Route;
  method: Method;
  path: string;
  /** Imperative and short. It heads the OpenAPI entry and the audit log's. */
  summary: string;
  /** "anyone" needs no sign-in at all. */
  access: Access | "anyone";
  /** Whether an `agent` token may call it as well. */
  agents?: boolean;
  /** Whether a `viewer` token, which otherwise may only GET, may call it. */
  readingTokens?: boolean;
  /** The path's parameters together with the query's or, for POST, PUT and PATCH, the JSON body's. */
  input: Input;
  /** The media types of a body that `run` reads itself. The input then comes from the query. */
  rawBody?: string[];
  /** Set on a POST that would add a second row if it were sent twice. See repeats.ts. */
  records?: boolean;
  /** Set on a POST that stores nothing, or too routine to audit. */
  unaudited?: boolean;
  /** What it is about to change or remove, for the audit log. The input is logged in any case. */
  before?(input: z.output<Input>, context: Context): Promise<unknown>;
  /** Its result is sent as JSON, with bigints as text, unless it is a Response. */
  run(input: z.output<Input>, context: Context): Promise<Result>;
};

const NO_INPUT = z.object({});

export function operation<Result, Route extends `${Method} /${string}`, Input extends z.ZodObject = typeof NO_INPUT>(
  route: Route,
  definition: Omit<Operation<Input, Result>, "route" | "method" | "path" | "input"> & { input?: Input },
): Operation<Input, Result, Route> {
  const [method, path] = route.split(" ") as [Method, string];
  return { input: NO_INPUT as Input, ...definition, route, method, path };
}

/** A reply that is not JSON. Only the type has `mediaType`, from which the OpenAPI document takes it. */
export type ResponseOf<Media extends string> = Response & { mediaType?: Media };

/** A file to save. It is never shown inline, because its content is users' text. */
export function download<Media extends string>(
  fileName: string,
  mediaType: Media,
  content: string | Uint8Array,
): ResponseOf<Media> {
  const safeName = fileName.replace(/[^\w.+-]+/g, "-").slice(0, 150);
  return new Response(content as BodyInit, {
    headers: {
      "Content-Type": typeof content === "string" ? `${mediaType}; charset=utf-8` : mediaType,
      "Content-Disposition": `attachment; filename="${safeName}"`,
    },
  });
}
