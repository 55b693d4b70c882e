import { ensureCommandLine, ensurePages } from "./checkout.mjs";

await (process.argv.includes("--command-line") ? ensureCommandLine() : ensurePages());
