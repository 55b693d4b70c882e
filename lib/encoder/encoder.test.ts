import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { specimenOf } from "@/lib/suggestions/specimen";
import { scratchFolder } from "@/lib/testing/scratch";
import { tinyEncoderFiles, tinyEncoderFolder } from "@/lib/testing/tiny-encoder";
import { loadEncoder } from "./encoder";
import { loadRuntime } from "./runtime";

const titled = (title: string) => specimenOf({ title, log: "" });

async function opened(folder: string) {
  const encoder = await loadEncoder(folder);
  onTestFinished(encoder.close);
  return encoder;
}

describe("loadEncoder", () => {
  it("embeds a bug's trace text, and nothing for a bug with no text", async () => {
    const { embed } = await opened(tinyEncoderFolder());
    expect(await embed(titled("WARNING in wombat_open"))).toEqual(Int8Array.of(13, 127, 0));
    expect(await embed(titled("WARNING in heron_open"))).toEqual(Int8Array.of(13, 0, 127));
    expect(await embed(titled(""))).toBeNull();
  });

  it("cuts a long text but keeps its closing token", async () => {
    const { embed } = await opened(tinyEncoderFolder({ maxTokens: 3 }));
    expect(await embed(titled("quokka heron"))).toEqual(Int8Array.of(13, 127, 0));
  });

  it("names a model by what its embeddings depend on", async () => {
    const combination = { bias: 0, ranker: 1, similarity: 0, shortfall: 0 };
    const { model } = await opened(tinyEncoderFolder());
    expect((await opened(tinyEncoderFolder({ combination }))).model).toBe(model);
    expect((await opened(tinyEncoderFolder({ topics: [["quokka"], ["wombat", "heron"]] }))).model).not.toBe(model);
    expect((await opened(tinyEncoderFolder({ maxTokens: 8 }))).model).not.toBe(model);
  });

  const good = tinyEncoderFiles();
  const described = (changes: object) => JSON.stringify({ ...JSON.parse(String(good["encoder.json"])), ...changes });

  it("reads a description that an editor saved with a byte order mark", async () => {
    const folder = scratchFolder({ ...good, "encoder.json": `\uFEFF${good["encoder.json"]}\r\n` });
    expect((await opened(folder)).description.base).toBe("tiny");
  });

  it.each([
    ["encoder.json", "{", /^encoder.json cannot be used: .*JSON/],
    ["encoder.json", described({ format: 2 }), /"format": is not one that this version of Oopsdesk reads/],
    ["encoder.json", described({ filter: "later" }), /"filter": is not one that this version of Oopsdesk has/],
    ["tokenizer.json", "{}", /^tokenizer.json cannot be used/],
    ["tokenizer.json", String(good["tokenizer.json"]).replace("quokka", "emu"), /other tokens than in training/],
    ["model.onnx", good["model.onnx"]!.slice(0, 100), /^model.onnx cannot be used/],
    ["model.onnx", "", /^model.onnx cannot be used/],
    ["model.onnx", tinyEncoderFiles({ topics: [["a"], ["b"], ["c"]] })["model.onnx"]!, /other embeddings/],
  ])("says what is wrong with a damaged %s (%#)", async (name, content, message) => {
    await expect(loadEncoder(scratchFolder({ ...good, [name]: content }))).rejects.toThrow(message);
  });

  it("says what is missing", async () => {
    const { "model.onnx": _, ...rest } = good;
    const folder = scratchFolder(rest);
    await expect(loadEncoder(folder)).rejects.toThrow("model.onnx is missing.");
    await expect(loadEncoder(join(folder, "absent"))).rejects.toThrow("There is no such folder.");
    await expect(loadEncoder(join(folder, "encoder.json"))).rejects.toThrow("It is a file.");
  });
});

describe("loadRuntime", () => {
  it("says how to install an absent runtime", async () => {
    const absent = () => Promise.reject(Object.assign(new Error("absent"), { code: "ERR_MODULE_NOT_FOUND" }));
    await expect(loadRuntime(absent)).rejects.toThrow(/is not installed.*npm install onnxruntime-web/);
  });

  it("falls back to WebAssembly when the native runtime does not load", async () => {
    const load = (name: string) => (name === "onnxruntime-node" ? Promise.reject(new Error("old libc")) : import(name));
    expect((await loadRuntime(load)).name).toBe("onnxruntime-web");
  });
});
