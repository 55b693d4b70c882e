import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { ensureApi } from "./scripts/checkout.mjs";

// Tests run the real command line, the embedded database's thread and the OpenAPI document, all from dist/.
await ensureApi();

export default defineConfig({
  oxc: { jsx: { importSource: "@/components/jsx" } },
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["{app,components,lib}/**/*.test.{ts,tsx}"], exclude: ["**/*.db.test.ts"] },
      },
      {
        extends: true,
        test: {
          name: "database",
          include: ["lib/**/*.db.test.ts"],
          globalSetup: "lib/testing/database-setup.ts",
          fileParallelism: false,
          isolate: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
