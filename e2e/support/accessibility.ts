import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Page } from "@playwright/test";
import type Axe from "axe-core";

declare const axe: typeof Axe;

const SOURCE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

type Scope = { within?: string; rules?: string[]; impacts?: string[] };

/** Each as "rule: element". Only the serious ones, unless `impacts` says otherwise. */
export async function violationsIn(page: Page, { impacts = ["serious", "critical"], ...scope }: Scope = {}) {
  if (await page.evaluate(() => typeof axe === "undefined")) await page.evaluate(`${SOURCE}; null`);
  const found = await page.evaluate(async ({ within, rules }) => {
    const { violations } = await axe.run(within ?? document, { runOnly: rules, resultTypes: ["violations"] });
    return violations.map(({ id, impact, nodes }) => ({ impact, text: `${id}: ${nodes[0]!.html.slice(0, 200)}` }));
  }, scope);
  return found.filter(({ impact }) => impacts.includes(impact!)).map(({ text }) => text);
}
