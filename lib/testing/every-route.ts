import { expect } from "vitest";
import { z } from "zod";
import type { Operation } from "@/lib/api/operation";
import type { Database } from "@/lib/db/client";
import { job as deskCheck } from "@/lib/jobs/desk-check.job";
import { job as suggestions } from "@/lib/jobs/suggestions.job";
import type { ApiCaller } from "./api";
import { drainJob } from "./database";
import { sampleDiff } from "./mail";
import { plantDesk } from "./planted-desk";

/** Plants a desk whose first row of every table has one id, and returns that. */
export async function plantNumberedDesk(
  db: Database,
  api: ApiCaller,
  word: string,
  visibility: "team" | "private",
): Promise<number> {
  const [{ last }] = await db.$queryRaw<[{ last: number }]>`
    SELECT (coalesce(max(last_value), 0) + 1000)::int AS last FROM pg_sequences WHERE schemaname = 'public'`;
  await db.$queryRaw`SELECT setval(quote_ident(sequencename), ${last}::int) FROM pg_sequences WHERE schemaname = 'public'`;
  const call = async (...request: Parameters<ApiCaller>): Promise<Record<string, unknown>> => {
    const reply = await api(...request);
    expect(reply.status, await reply.clone().text()).toBe(200);
    return reply.json();
  };
  await plantDesk(call, word, visibility);
  for (const job of [suggestions, deskCheck]) await drainJob(db, job);
  return last + 1;
}

const TEXTS: Record<string, unknown> = {
  subsystem: "net",
  part: "program",
  paths: "net/core/demo.c",
  patch: sampleDiff(),
  revealedAt: "2025-01-01",
  minutes: 5,
  patchNumber: 1,
  line: 1,
  runs: 1,
  crashes: 0,
  days: 1,
  dismissed: true,
  inputTokens: 9,
};

/** A call of the route with `id` wherever it needs a number. */
export function callOf({ method, path, input }: Operation, id: number, query = ""): Parameters<ApiCaller> {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  const exampleOf = (name: string): unknown => {
    const { enum: choices, type } = properties[name] as { enum?: unknown[]; type?: string };
    if (/ids$/i.test(name)) return [id];
    return TEXTS[name] ?? choices?.[0] ?? (/id$|^since$/i.test(name) ? id : type === "boolean" ? true : "widget");
  };
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => String(exampleOf(name)));
  const wanted = Object.keys(properties).filter(
    (name) => required.includes(name) || /^(minutes|runs|crashes|inputTokens)$|^(other|cluster)Id$|^ids$/.test(name),
  );
  const fields = Object.fromEntries(
    wanted.filter((name) => !path.includes(`{${name}}`)).map((name) => [name, exampleOf(name)]),
  );
  if (query && "q" in properties) fields.q = query;
  if (method !== "GET" && method !== "DELETE") return [method, filled, fields];
  return [method, `${filled}?${new URLSearchParams(fields as Record<string, string>)}`];
}
