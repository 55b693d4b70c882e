import type { TestProject } from "vitest/node";
import { migrate } from "@/lib/db/migrate";
import { createEmptyDatabase } from "./empty-database";

declare module "vitest" {
  interface ProvidedContext {
    databaseUrl: string;
  }
}

/** One database for all `*.db.test.ts` files, which run one after another. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const { url, close } = await createEmptyDatabase({ purpose: "copy" });
  await migrate(url);
  project.provide("databaseUrl", url);
  return close;
}
