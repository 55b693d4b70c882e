import { messageOf, Refusal } from "@/lib/errors";
import type { Specimen } from "@/lib/suggestions/specimen";
import { cosine, type Embedding, toEmbedding } from "./embedding-index";
import { type EncoderDescription, readModelFolder } from "./model-folder";
import { loadRuntime } from "./runtime";
import { traceText } from "./trace-text";

export type Encoder = {
  description: EncoderDescription;
  model: string;
  runtime: string;
  /** Null when the bug has neither a title nor frames. */
  embed: (specimen: Specimen) => Promise<Embedding | null>;
  close: () => Promise<void>;
};

/** Training's vector is from before quantisation, which moves it a little. */
const LEAST_PROBE_COSINE = 0.9;

async function blaming<Value>(file: string, step: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await step();
  } catch (error) {
    throw new Refusal("invalid_input", `${file} cannot be used: ${messageOf(error).trim().replace(/\.$/, "")}.`);
  }
}

/** Loads a model folder, and checks that it computes here what it did in training. */
export async function loadEncoder(folder: string): Promise<Encoder> {
  const { description, tokenizer: vocabulary, network, model } = await readModelFolder(folder);
  const { filter, maxTokens, probe } = description;
  const { name: runtime, onnx, tokenizers } = await loadRuntime();

  const tokenizer = await blaming("tokenizer.json", () => new tokenizers.Tokenizer(vocabulary, {}));
  const tokensOf = (text: string): number[] => {
    const { ids } = tokenizer.encode(text);
    // As in training, a text that is cut keeps its closing token.
    return ids.length > maxTokens ? [...ids.slice(0, maxTokens - 1), ...ids.slice(-1)] : ids;
  };
  await blaming("tokenizer.json", () => {
    if (tokensOf(probe.text).join() !== probe.tokens.join()) throw new Error("it gives other tokens than in training");
  });

  const options = { intraOpNumThreads: 1, logSeverityLevel: 4 } as const;
  const session = await blaming("model.onnx", () => onnx.InferenceSession.create(network, options));
  // One text at a time: quantisation scales a whole batch together, so a vector would depend on its neighbours.
  const embedText = async (text: string): Promise<Embedding> => {
    const ids = BigInt64Array.from(tokensOf(text), BigInt);
    const row = (values: BigInt64Array): InstanceType<typeof onnx.Tensor> =>
      new onnx.Tensor("int64", values, [1, values.length]);
    const inputs = { input_ids: row(ids), attention_mask: row(ids.map(() => 1n)) };
    const { embedding } = await blaming("model.onnx", () => session.run(inputs, ["embedding"]));
    return toEmbedding(embedding?.data as Float32Array);
  };
  const close = (): Promise<void> => session.release();

  try {
    const [computed, trained] = [await embedText(probe.text), toEmbedding(probe.embedding)];
    if (computed.length !== trained.length || cosine(computed, trained) < LEAST_PROBE_COSINE) {
      throw new Refusal("invalid_input", "model.onnx cannot be used: it gives other embeddings than in training.");
    }
  } catch (error) {
    await close();
    throw error;
  }
  const embed = async (specimen: Specimen): Promise<Embedding | null> => {
    const text = traceText(specimen, filter);
    return text ? embedText(text) : null;
  };
  return { description, model, runtime, embed, close };
}

export function describeFailure(folder: string, error: unknown): string {
  return `The encoder in ${folder} is off, and duplicates are ranked without it. ${messageOf(error)}`;
}
