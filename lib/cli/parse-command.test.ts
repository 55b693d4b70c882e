import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "@/lib/input/limits";
import { crashLog } from "@/lib/testing/crash-fixtures";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";

test("prints a line for each file, and refuses bad ones without stopping", async () => {
  const cwd = scratchFolder({
    "crash.log": Buffer.from(`\ufeff${crashLog("kasan-use-after-free")}`, "utf16le"),
    "quiet.log": "all is well\n",
    "huge.log": "x",
    "image.bin": Uint8Array.from({ length: 4000 }, (_, index) => 128 + ((index * 7) % 100)),
  });
  truncateSync(join(cwd, "huge.log"), LIMITS.itemBytes + 1);
  const result = await runCli(["parse", "--json", "huge.log", "crash.log", "image.bin", "absent.log", "quiet.log"], {
    cwd,
  });
  expect(result.jsonLines()).toMatchObject([
    { file: "crash.log", crashes: [{ function: "lamp_set_level", subsystems: ["usb"], corrupted: false }] },
    { file: "quiet.log", crashes: [] },
  ]);
  expect(result.stderr).toMatch(/huge.log: .*limit is 50 MB.*\nimage.bin: .*binary.*\nabsent.log: .*no such file/);
  expect(result.status).toBe(1);
});

test("reads standard input, and marks the blamed frame", async () => {
  const result = await runCli(["parse", "--stacks", "--noise", "lamp_set_*", "-"], {
    input: crashLog("protection-fault"),
  });
  expect(result.stdout).toContain("standard input:1: general protection fault in lamp_write");
  expect(result.stdout).toContain("~ lamp_set_level [lamp]\n  > lamp_write [lamp]");
});

test("reads a quoted-printable mail as the log that it holds", async () => {
  const log = crashLog("kasan-use-after-free");
  const body = log.replaceAll("=", "=3D").replace(/(?:=3D|[^=\n]){24}(?=.)/g, "$&=\n");
  const headers = "From: a@example.org\nSubject: It crashed\nContent-Transfer-Encoding: quoted-printable";
  const cwd = scratchFolder({ "plain.log": log, "report.eml": `${headers}\n\n${body}`.replaceAll("\n", "\r\n") });
  const [plain, mailed] = (await runCli(["parse", "--json", "plain.log", "report.eml"], { cwd })).jsonLines();
  expect(mailed).toEqual({ ...plain, file: "report.eml" });
  expect(mailed.crashes).toMatchObject([{ function: "lamp_set_level", corrupted: false }]);
});
