import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli } from "@/lib/testing/run-cli";

test("--help lists every command", async () => {
  const commands = readdirSync(new URL("commands", import.meta.url)).filter((file) => !file.includes(".test."));
  const { status, stdout } = await runCli(["--help"]);
  expect(status).toBe(0);
  for (const file of commands) expect(stdout).toMatch(new RegExp(`^  ${file.replace(".ts", "")}\\b`, "m"));
});

test.each([
  [[]],
  [["nonsense"]],
  [["import"]],
  [["token", "create", "x", "--role", "king"]],
  [["serve", "--port", "http"]],
])("%j is a wrong call", async (args) => {
  expect(await runCli(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/\S/) });
});

test("a database that cannot be reached is named as the cause", async () => {
  const env = { DATABASE_URL: "postgresql://postgres@localhost/none?host=/nonexistent" };
  expect(await runCli(["token", "list"], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^oopsdesk: Cannot connect/),
  });
});
