import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Busboy } from "@fastify/busboy";
import { z } from "zod";
import { Refusal } from "@/lib/errors";
import { BIN_TITLES } from "@/lib/identity/match-keys";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import { decodeText, storable } from "@/lib/text/decode";
import type { BugRecord, ReproducerRecord } from "./bug-record";
import { checkShape } from "./check-shape";
import { commitInTag } from "./manager-workdir";
import { pushedRecordSchema } from "./pushed-workdir";

/** `payload` is gzipped JSON, as it was sent. */
export type DashapiCall = { client: string; key: string; method: string; payload: Buffer };

type Form = Map<string, Buffer>;

const text = z
  .string()
  .nullish()
  .transform((value) => storable(value ?? "").trim());
const flag = z.boolean().default(false);
/** Go writes a byte array as base64, and an empty one as null. */
const bytes = z
  .string()
  .refine((value) => !/[^A-Za-z0-9+/=]/.test(value), "expected base64")
  .nullish()
  .transform((value) => Buffer.from(value ?? "", "base64"));

const crashIdSchema = z.object({ BuildID: text, Title: text, Corrupted: flag, Suppressed: flag });
const crashSchema = crashIdSchema.extend({
  AltTitles: z.array(text).nullish(),
  Log: bytes,
  Report: bytes,
  ReproOpts: bytes,
  ReproSyz: bytes,
  ReproC: bytes,
  OriginalTitle: text,
});
const buildSchema = z.object({
  ID: text.pipe(z.string().min(1).max(200)),
  Manager: text,
  KernelRepo: text,
  KernelBranch: text,
  KernelCommit: text,
  KernelConfig: bytes,
});

export type ManagerCrashId = z.infer<typeof crashIdSchema>;
export type ManagerCrash = z.infer<typeof crashSchema>;
export type ManagerBuild = z.infer<typeof buildSchema>;
export type CrashKernel = Pick<ReproducerRecord, "kernelRepository" | "kernelCommit" | "configText">;

/** The payload is binary but has no file name, so the web's formData() would decode it as text and ruin it. */
function readMultipart(contentType: string, body: Buffer): Promise<Form> {
  return new Promise<Form>((resolve, reject) => {
    const form: Form = new Map();
    const parser = new Busboy({
      headers: { "content-type": contentType },
      isPartAFile: () => true,
      limits: { parts: 16 },
    });
    parser.on("file", (name, stream) => {
      const chunks: Buffer[] = [];
      stream.on("data", (chunk) => chunks.push(chunk));
      stream.on("end", () => form.set(name, Buffer.concat(chunks))).on("error", reject);
    });
    parser.on("finish", () => resolve(form)).on("error", reject);
    parser.end(body);
  }).catch(() => {
    throw new Refusal("invalid_input", "The multipart body is incomplete or damaged.");
  });
}

/** Older managers post a URL-encoded form. Latin-1 maps each byte to one character, which keeps the gzip whole. */
function readUrlEncoded(body: Buffer): Form {
  const fields = body.toString("latin1").split("&", 16);
  return new Map(
    fields.map((field) => {
      const [name = "", value = ""] = field.replaceAll("+", " ").split("=", 2);
      const decoded = value.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
      return [name, Buffer.from(decoded, "latin1")];
    }),
  );
}

export async function readDashapiCall(contentType: string, body: Buffer): Promise<DashapiCall> {
  const isUrlEncoded = /^application\/x-www-form-urlencoded\b/i.test(contentType);
  if (!isUrlEncoded && !/^multipart\/form-data\b/i.test(contentType)) {
    throw new Refusal("invalid_input", "This address takes syz-manager's calls. The REST API is under /api/v1.");
  }
  const form = isUrlEncoded ? readUrlEncoded(body) : await readMultipart(contentType, body);
  const field = (name: string): string => storable(form.get(name)?.toString("utf8", 0, 200) ?? "");
  const payload = form.get("payload") ?? Buffer.alloc(0);
  return { client: field("client"), key: field("key"), method: field("method"), payload };
}

export async function inflatePayload(payload: Uint8Array): Promise<Buffer> {
  try {
    return await promisify(gunzip)(payload, { maxOutputLength: LIMITS.itemBytes });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") {
      throw new Refusal("too_large", `The payload unpacks to more than ${formatBytes(LIMITS.itemBytes)}.`);
    }
    throw new Refusal("invalid_input", "The payload is missing, or is not whole gzip data.");
  }
}

function parsePayload<T>(schema: z.ZodType<T>, json: Buffer, what: string): T {
  let value: unknown;
  try {
    value = JSON.parse(json.toString());
  } catch {
    throw new Refusal("invalid_input", "The payload is not JSON.");
  }
  return checkShape(schema, value, what);
}

export function parseManagerCrash(json: Buffer): ManagerCrash {
  const crash = parsePayload(crashSchema, json, "a crash");
  if (crash.Title || crash.Report.length > 0 || crash.Log.length > 0) return crash;
  throw new Refusal("invalid_input", "The crash has no Title, Report or Log.");
}

export function parseManagerCrashId(json: Buffer): ManagerCrashId {
  return parsePayload(crashIdSchema, json, "a crash's id");
}

export function parsePushedRecord(json: Buffer): BugRecord {
  return parsePayload(pushedRecordSchema, json, "a workdir's crash");
}

export function parseManagerBuild(json: Buffer): ManagerBuild {
  return parsePayload(buildSchema, json, "a build");
}

/** A stock manager uploads no build: its BuildID is only its `tag`. */
export function managerCrashRecord(crash: ManagerCrash, receivedAt: Date, build?: CrashKernel): BugRecord {
  const kernel = build ?? { kernelCommit: commitInTag(crash.BuildID) };
  const { kernelRepository, kernelCommit }: CrashKernel = kernel;
  const log = crash.Report.length > 0 ? crash.Report : crash.Log;
  const bin = crash.Corrupted ? BIN_TITLES.corrupted : crash.Suppressed ? BIN_TITLES.suppressed : undefined;
  const programs = [
    { language: "syz", program: crash.ReproSyz, options: decodeText(crash.ReproOpts) || undefined },
    { language: "c", program: crash.ReproC, options: undefined },
  ] as const;
  return {
    title: bin ?? (crash.Title || undefined),
    altTitles: bin ? [] : crash.AltTitles?.filter(Boolean),
    logs: log.length > 0 ? [{ bytes: log, date: receivedAt, kernelRepository, kernelCommit }] : [],
    reproducers: programs
      .filter(({ program }) => program.length > 0)
      .map(({ language, program, options }) => ({
        language,
        text: decodeText(program),
        options,
        foundAt: receivedAt,
        ...kernel,
      })),
  };
}
