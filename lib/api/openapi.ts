import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { packageRoot } from "@/lib/installation";
import { API_ROOT } from "./address";
import type { Operation } from "./operation";
import { takesJsonBody } from "./request-input";

type Schema = z.core.JSONSchema.JSONSchema;

const ERROR_SCHEMA: Schema = {
  type: "object",
  required: ["error"],
  properties: {
    error: {
      type: "object",
      required: ["code", "message"],
      properties: { code: { type: "string" }, message: { type: "string" } },
    },
  },
};

function describeAccess({ access, agents }: Operation): string {
  if (access === "anyone") return "Needs no sign-in.";
  const role = access === "visitor" ? "viewer role, unless public reading is on" : `${access} role`;
  return `Needs the ${role}.${agents ? " An agent token may call it too." : ""}`;
}

function describeInput(operation: Operation): object {
  const { properties = {}, required = [] } = z.toJSONSchema(operation.input, { io: "input", unrepresentable: "any" });
  const inPath = (name: string): boolean => operation.path.includes(`{${name}}`);
  const inBody = (name: string): boolean => takesJsonBody(operation) && !inPath(name);
  const fields = Object.entries(properties);
  const parameters = fields
    .filter(([name]) => !inBody(name))
    .map(([name, schema]) => ({
      name,
      in: inPath(name) ? "path" : "query",
      required: inPath(name) || required.includes(name),
      // Lists in a query are written with commas.
      explode: false,
      schema,
    }));
  if (operation.rawBody) {
    return {
      parameters,
      requestBody: { required: true, content: Object.fromEntries(operation.rawBody.map((type) => [type, {}])) },
    };
  }
  if (!takesJsonBody(operation)) return { parameters };
  const schema: Schema = {
    type: "object",
    properties: Object.fromEntries(fields.filter(([name]) => inBody(name))),
    required: required.filter(inBody),
    additionalProperties: false,
  };
  return { parameters, requestBody: { content: { "application/json": { schema } } } };
}

/** Generated from the schemas that validate requests and the types of the replies, so that it cannot drift from them. */
export function openApiDocument(groups: Record<string, Record<string, Operation>>): object {
  const { contents, schemas } = JSON.parse(readFileSync(join(packageRoot(), "dist/replies.json"), "utf8"));
  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, operations] of Object.entries(groups)) {
    for (const [operationId, operation] of Object.entries(operations)) {
      paths[operation.path] = {
        ...paths[operation.path],
        [operation.method.toLowerCase()]: {
          operationId,
          tags: [tag],
          summary: operation.summary,
          description: describeAccess(operation),
          ...describeInput(operation),
          responses: {
            200: { description: "The result.", content: contents[operation.route] },
            default: { $ref: "#/components/responses/Error" },
          },
        },
      };
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: "Oopsdesk", version: "1" },
    servers: [{ url: API_ROOT }],
    security: [{ token: [] }],
    paths,
    components: {
      schemas,
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Error: { description: "Why it was refused.", content: { "application/json": { schema: ERROR_SCHEMA } } },
      },
    },
  };
}
