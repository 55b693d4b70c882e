import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { ensureApi } from "./scripts/checkout.mjs";
import { TEST_NODE_FLAGS } from "./scripts/test-flags.mjs";

// Tests run the real command line, the embedded database's thread and the OpenAPI document, all from dist/.
await ensureApi();

/** These replace a module or need one that nothing has used yet. Other files share their process, which is far quicker. */
const ISOLATED = ["lib/db/embedded/backend.test.ts", "lib/sources/outbound.test.ts", "lib/services/take-turns.test.ts"];

export default defineConfig({
  oxc: { jsx: { importSource: "@/components/jsx" } },
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    execArgv: [TEST_NODE_FLAGS],
    env: { TEST_NODE_FLAGS },
    isolate: false,
    unstubEnvs: true,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{app,components,lib}/**/*.test.{ts,tsx}"],
          exclude: ["**/*.db.test.ts", ...ISOLATED],
        },
      },
      { extends: true, test: { name: "isolated", include: ISOLATED, isolate: true } },
      {
        extends: true,
        test: {
          name: "database",
          include: ["lib/**/*.db.test.ts"],
          globalSetup: "lib/testing/database-setup.ts",
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
