import protocol from "onnx-proto";
import type { Combination } from "@/lib/encoder/combination";
import { scratchFolder } from "./scratch";

const { AttributeProto, ModelProto, TensorProto } = protocol.onnx;

const SPECIAL_TOKENS = ["[UNK]", "[CLS]", "[SEP]"];

export type TinyEncoderOptions = {
  /** The words of each topic mean the same to the model, and it ignores all others. */
  topics?: string[][];
  combination?: Combination;
  maxTokens?: number;
};

/** Sums one row of the table for each token. */
function network(table: number[][]): Uint8Array {
  const { FLOAT, INT64 } = TensorProto.DataType;
  const value = (name: string, elemType: number): object => ({ name, type: { tensorType: { elemType } } });
  const dropAxis = { name: "keepdims", i: 0, type: AttributeProto.AttributeType.INT };
  return ModelProto.encode({
    irVersion: 8,
    opsetImport: [{ version: 13 }],
    graph: {
      name: "tiny",
      input: [value("input_ids", INT64), value("attention_mask", INT64)],
      output: [value("embedding", FLOAT)],
      initializer: [
        { name: "table", dataType: FLOAT, dims: [table.length, table[0]?.length ?? 0], floatData: table.flat() },
        { name: "axes", dataType: INT64, dims: [1], int64Data: [1] },
      ],
      node: [
        { opType: "Gather", input: ["table", "input_ids"], output: ["rows"] },
        { opType: "ReduceSum", input: ["rows", "axes"], output: ["embedding"], attribute: [dropAxis] },
      ],
    },
  }).finish();
}

function tokenizer(tokens: string[]): object {
  return {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
    decoder: null,
    model: { type: "WordPiece", unk_token: "[UNK]", vocab: Object.fromEntries(tokens.map((word, id) => [word, id])) },
  };
}

/** The files of a real ONNX encoder of a few hundred bytes: one dimension a topic, and one for the closing token. */
export function tinyEncoderFiles({
  topics = [["quokka", "wombat"], ["heron"]],
  combination = { bias: -6, ranker: 0.1, similarity: 10, shortfall: 0 },
  maxTokens = 64,
}: TinyEncoderOptions = {}): Record<string, string | Uint8Array> {
  const tokens = [...SPECIAL_TOKENS, ...topics.flat()];
  const table = tokens.map((token) => [token === "[SEP]" ? 0.1 : 0, ...topics.map((words) => +words.includes(token))]);
  const probe = { text: tokens[3], tokens: [1, 3, 2], embedding: [0.1, ...topics.map((_, topic) => +(topic === 0))] };
  return {
    "encoder.json": JSON.stringify({ format: 1, base: "tiny", filter: "words", maxTokens, combination, probe }),
    "tokenizer.json": JSON.stringify(tokenizer(tokens)),
    "model.onnx": network(table),
  };
}

export function tinyEncoderFolder(options?: TinyEncoderOptions): string {
  return scratchFolder(tinyEncoderFiles(options));
}
