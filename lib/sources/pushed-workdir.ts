import { gzipSync } from "node:zlib";
import { z } from "zod";
import { messageOf, Refusal } from "@/lib/errors";
import { storable } from "@/lib/text/decode";
import type { BugRecord } from "./bug-record";
import { outboundFetch } from "./outbound";

/** Oopsdesk's own method of the dashboard protocol. Unlike report_crash, it keeps a crash's date. */
export const WORKDIR_METHOD = "workdir_crash";

const TIMEOUT_MS = 120_000;
const text = z.string().transform(storable);
const date = z.iso.datetime().transform((value) => new Date(Math.min(Date.parse(value), Date.now())));
const kernelCommit = z
  .string()
  .regex(/^[0-9a-f]{12,40}$/)
  .optional();

export const pushedRecordSchema = z.object({
  title: text.pipe(z.string().trim().min(1)),
  logs: z
    .array(z.object({ bytes: z.base64().transform((value) => Buffer.from(value, "base64")), date, kernelCommit }))
    .max(1),
  reproducers: z
    .array(z.object({ language: z.enum(["c", "syz"]), text, options: text.optional(), kernelCommit, foundAt: date }))
    .max(2),
});

export type PushTarget = { address: URL; token: string; name: string; signal?: AbortSignal };

/** The form as one body, since a proxy's client takes no FormData of Node's. */
async function callOf(
  { token, name }: PushTarget,
  { title, logs = [], reproducers = [] }: BugRecord,
): Promise<RequestInit> {
  const encoded = logs.map((log) => ({ ...log, bytes: Buffer.from(log.bytes).toString("base64") }));
  const form = new FormData();
  form.set("client", name);
  form.set("key", token);
  form.set("method", WORKDIR_METHOD);
  form.set("payload", new Blob([gzipSync(JSON.stringify({ title, logs: encoded, reproducers }))]));
  const packed = new Response(form);
  return { method: "POST", headers: [...packed.headers], body: await packed.arrayBuffer() };
}

/** Resolves, with whether it was new, once the server has committed the record. */
export async function pushRecord(target: PushTarget, record: BugRecord): Promise<boolean> {
  const url = new URL("api", target.address);
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(target.signal ? [target.signal] : [])]);
  const response = await outboundFetch(url, { ...(await callOf(target, record)), redirect: "error", signal }).catch(
    (error) => {
      throw new Refusal("unavailable", `${url} could not be reached: ${messageOf(error.cause ?? error)}.`);
    },
  );
  const reply = await response.json().catch(() => null);
  if (response.ok && typeof reply?.isNew === "boolean") return reply.isNew;
  const reason = reply?.error?.message ?? `${url} answered with status ${response.status}, and not as Oopsdesk does.`;
  const isAboutRecord = reply?.error && (response.status === 400 || response.status === 413);
  throw new Refusal(
    isAboutRecord ? "invalid_input" : response.status === 401 || response.status === 403 ? "forbidden" : "unavailable",
    reason,
  );
}
