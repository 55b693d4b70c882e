import { messageOf, Refusal } from "@/lib/errors";

// The types are erased and the packages are loaded only on demand, so a default install needs none of them.
type Onnx = typeof import("onnxruntime-web");
type Tokenizers = typeof import("@huggingface/tokenizers");

export type Runtime = { name: string; onnx: Onnx; tokenizers: Tokenizers };

/** The native one first: it is several times faster. The other is WebAssembly, and installs anywhere. */
const ONNX_PACKAGES = ["onnxruntime-node", "onnxruntime-web"];

const importPackage = (name: string): Promise<unknown> => import(/* webpackIgnore: true */ /* @vite-ignore */ name);

export async function loadRuntime(load = importPackage): Promise<Runtime> {
  let cause = "is not installed";
  for (const name of ONNX_PACKAGES) {
    try {
      const onnx = (await load(name)) as Onnx;
      // One thread, to leave the other cores to the pages and the database.
      onnx.env.wasm.numThreads = 1;
      return { name, onnx, tokenizers: (await load("@huggingface/tokenizers")) as Tokenizers };
    } catch (error) {
      const isAbsent = (error as NodeJS.ErrnoException).code === "ERR_MODULE_NOT_FOUND";
      if (!isAbsent) cause = `does not load (${messageOf(error)})`;
    }
  }
  throw new Refusal(
    "unavailable",
    `Its runtime ${cause}. Beside Oopsdesk, run: npm install onnxruntime-web @huggingface/tokenizers`,
  );
}
