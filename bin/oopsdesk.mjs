#!/usr/bin/env node
import { existsSync } from "node:fs";

// A checkout compiles itself when its sources are newer than its build; an installed package is prebuilt.
const checkout = new URL("../scripts/checkout.mjs", import.meta.url);
if (existsSync(checkout)) await (await import(checkout.href)).ensureCommandLine();

const { main } = await import(new URL("../dist/main.mjs", import.meta.url).href);
await main(process.argv);
