import type { CallToolResult, StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Database } from "@/lib/db/client";
import { API_ROOT } from "../address";
import { dispatch } from "../dispatch";
import type { Operation } from "../operation";
import type { ApiError } from "../replies";
import { takesJsonBody } from "../request-input";
import type { Serialised } from "../routes";

type Arguments = Record<string, unknown>;

/** An operation as a model is offered it. It decides nothing: `dispatch` does, as for any other caller. */
export type Tool<Input extends z.ZodObject = z.ZodObject, Result = unknown> = {
  name: string;
  description: string;
  operation: Operation<Input, Result>;
  /** What a route's path makes plain and a tool's name does not, such as whose `id` is meant. */
  fields?: { [Name in keyof Input["shape"]]?: string };
  /** Cuts a reply down to what is worth a model's context. */
  abridge?(reply: Serialised<Result>): unknown;
};

export function tool<Input extends z.ZodObject, Result>(definition: Tool<Input, Result>): Tool {
  return definition as Tool;
}

const isInPath = ({ path }: Operation, name: string): boolean => path.includes(`{${name}}`);

/** Shows the operation's whole input, but checks only what goes into its address. `dispatch` checks the rest. */
export function inputSchemaOf({ operation, fields = {} }: Tool): StandardSchemaWithJSON<unknown, Arguments> {
  const schema = z.toJSONSchema(operation.input, { io: "input", unrepresentable: "any" });
  for (const [name, description] of Object.entries(fields))
    Object.assign(schema.properties?.[name] ?? {}, { description });
  const inPath = Object.entries(operation.input.shape).filter(([name]) => isInPath(operation, name));
  const { validate } = z.looseObject(Object.fromEntries(inPath))["~standard"];
  const jsonSchema = { input: () => schema, output: () => schema };
  return { "~standard": { version: 1, vendor: "oopsdesk", validate, jsonSchema } };
}

function requestFor(operation: Operation, given: Arguments, outer: Request): Request {
  const path = operation.path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(given[name])));
  // Models often send null for a field that they mean to leave out.
  const rest = Object.entries(given).filter(([name, value]) => value !== null && !isInPath(operation, name));
  const url = new URL(API_ROOT + path, outer.url);
  const init = { method: operation.method, headers: { Authorization: outer.headers.get("authorization") ?? "" } };
  if (takesJsonBody(operation)) return new Request(url, { ...init, body: JSON.stringify(Object.fromEntries(rest)) });
  for (const [name, value] of rest) url.searchParams.set(name, String(value));
  return new Request(url, init);
}

/** A refusal is the tool's result, not the protocol's error, so that the model reads why. */
export async function callTool(
  { operation, abridge }: Tool,
  given: Arguments,
  outer: Request,
  db: Database,
): Promise<CallToolResult> {
  const reply = await dispatch(requestFor(operation, given, outer), db, async () => null);
  if (!reply.ok) {
    const { error }: { error: ApiError } = await reply.json();
    return { isError: true, content: [{ type: "text", text: `${error.code}: ${error.message}` }] };
  }
  const text = abridge ? JSON.stringify(abridge(await reply.json())) : await reply.text();
  return { content: [{ type: "text", text }] };
}
