import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

// From the bottom up. A folder may import those before it, and the files that lie beside the folders.
const ORDER = `access sightings identity postings reports test-runs mail search activity clusters privacy decisions
  costs reviews desk-check fates series findings encoder suggestions lineage candidates guidance parsing test-jobs
  drafting import sources inbox removal sample`.split(/\s+/);

test("the folders of the services import each other one way", () => {
  const upward = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"))
    .flatMap((file) => {
      const imports = readFileSync(join(import.meta.dirname, file), "utf8").matchAll(/"@\/lib\/services\/([\w-]+)\//g);
      const level = ORDER.indexOf(file.split("/")[0]!);
      return [...imports]
        .filter(([, folder]) => !ORDER.slice(0, level + 1).includes(folder!))
        .map(([, folder]) => `${file} imports ${folder}`);
    });
  expect(upward).toEqual([]);
});
