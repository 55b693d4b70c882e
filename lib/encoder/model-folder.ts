import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { z } from "zod";
import { messageOf, Refusal } from "@/lib/errors";
import { decodeText } from "@/lib/text/decode";
import { combinationSchema } from "./combination";
import { TRACE_FILTERS } from "./trace-text";

const FILES = ["encoder.json", "tokenizer.json", "model.onnx"] as const;
type FileName = (typeof FILES)[number];

/** encoder.json, as training/encoder_onnx.py writes it. */
const descriptionSchema = z.object({
  format: z.literal(1, "is not one that this version of Oopsdesk reads"),
  base: z.string(),
  filter: z.enum(TRACE_FILTERS, "is not one that this version of Oopsdesk has"),
  maxTokens: z.int().min(3),
  combination: combinationSchema,
  /** What training computed for one text. */
  probe: z.object({ text: z.string(), tokens: z.array(z.int()), embedding: z.array(z.number()).min(1) }),
});

export type EncoderDescription = z.infer<typeof descriptionSchema>;

export type ModelFolder = {
  description: EncoderDescription;
  tokenizer: object;
  network: Uint8Array;
  /** A hash of all that an embedding depends on. */
  model: string;
};

/** The folder that OOPSDESK_ENCODER names, or null when the encoder is off. */
export function configuredFolder(): string | null {
  const folder = process.env.OOPSDESK_ENCODER?.trim();
  return folder ? resolve(folder) : null;
}

/** Changes when one of the folder's files does, without reading them. */
export async function folderStamp(folder: string): Promise<string> {
  const files = await Promise.all(FILES.map((name) => stat(join(folder, name)).catch(() => null)));
  return [folder, ...files.map((file) => `${file?.size}@${file?.ctimeMs}`)].join();
}

async function readPart(folder: string, name: FileName): Promise<Buffer> {
  return readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "ENOENT" ? "is missing" : `cannot be read (${error.code})`;
    throw new Refusal("invalid_input", `${name} ${cause}.`);
  });
}

async function readJson<Value>(folder: string, name: FileName, schema: z.ZodType<Value>): Promise<Value> {
  const text = decodeText(await readPart(folder, name));
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `"${issue.path.join(".")}": ${issue.message}` : messageOf(error);
    throw new Refusal("invalid_input", `${name} cannot be used: ${cause}.`);
  }
}

export async function readModelFolder(folder: string): Promise<ModelFolder> {
  const info = await stat(folder).catch(() => null);
  if (!info) throw new Refusal("not_found", "There is no such folder.");
  if (!info.isDirectory()) throw new Refusal("invalid_input", "It is a file. Name the folder that training wrote.");
  const description = await readJson(folder, "encoder.json", descriptionSchema);
  const tokenizer = await readJson(folder, "tokenizer.json", z.looseObject({}));
  const network = await readPart(folder, "model.onnx");
  const hash = createHash("sha256").update(network);
  hash.update(JSON.stringify([tokenizer, description.filter, description.maxTokens]));
  return { description, tokenizer, network, model: hash.digest("hex").slice(0, 12) };
}
