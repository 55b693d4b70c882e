import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { z } from "zod";
import { OPERATIONS } from "./operations";

type Schema = z.core.JSONSchema.JSONSchema;

/** A route a line, with its input fields; "!" marks a required one. Add to it at a release, and never take away. */
const RELEASED = readFileSync(new URL("fixtures/released-routes.txt", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(" "))
  .map(([method, path, ...fields]) => ({ route: `${method} ${path}`, fields }));

function fieldsOf({ properties = {}, required = [], anyOf = [], items }: Schema, prefix = ""): string[] {
  const own = Object.entries(properties).flatMap(([name, inner]) => [
    `${prefix}${name}${required.includes(name) ? "!" : ""}`,
    ...fieldsOf(inner as Schema, `${prefix}${name}.`),
  ]);
  return [...own, ...[...anyOf, items ?? []].flat().flatMap((inner) => fieldsOf(inner as Schema, prefix))];
}

const TODAY = new Map(
  OPERATIONS.map(({ method, path, input }) => [
    `${method} ${path}`,
    fieldsOf(z.toJSONSchema(input, { io: "input", unrepresentable: "any" })),
  ]),
);

const nameOf = (field: string) => field.replace("!", "");
const parentOf = (field: string) => field.split(".").slice(0, -1).join(".");

test("every released route still takes its fields, and requires no new one", () => {
  const broken = RELEASED.flatMap(({ route, fields }) => {
    const today = TODAY.get(route);
    if (!today) return `${route} is gone`;
    const names = fields.map(nameOf);
    const gone = names.filter((name) => !today.map(nameOf).includes(name));
    // A new optional object may require fields of its own.
    const demanded = today.filter(
      (field) => field.endsWith("!") && !fields.includes(field) && ["", ...names].includes(parentOf(field)),
    );
    return [
      ...gone.map((name) => `${route} no longer takes ${name}`),
      ...demanded.map((field) => `${route} now requires ${nameOf(field)}`),
    ];
  });
  expect(broken).toEqual([]);
});
