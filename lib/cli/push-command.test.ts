import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "@/lib/installation";
import { inTurn, startFakeSite } from "@/lib/testing/fake-site";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";

const CRASH = `crashes/${"a".repeat(40)}`;
const workdir = () => scratchFolder({ [`${CRASH}/description`]: "WARNING in frob\n", [`${CRASH}/report0`]: "the log" });

test("a server that is down fails a single push", async () => {
  const site = await startFakeSite({ "/api": 502 });
  const result = await runCli(["push", workdir(), "--to", site.address], { env: { OOPSDESK_TOKEN: "oops_lab" } });
  expect(result.stderr).toContain("status 502");
  expect(result.status).not.toBe(0);
});

test("with --every, a crash is sent again after an outage, and a signal ends the watch", async () => {
  const site = await startFakeSite({ "/api": inTurn(502, { isNew: true }) });
  const args = ["push", workdir(), "--to", site.address, "--every", "1", "--json"];
  const child = spawn(process.execPath, [join(packageRoot(), "bin/oopsdesk.mjs"), ...args], {
    env: { ...process.env, OOPSDESK_TOKEN: "oops_lab" },
  });
  onTestFinished(() => void child.kill());
  const notices = text(child.stderr);
  const [summary] = await once(child.stdout, "data");
  expect(JSON.parse(summary)).toEqual({ added: 1, unchanged: 0, rejected: 0 });
  child.kill();
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(await notices).toContain("Trying again in 1 s.");
  expect(site.requests).toEqual(["/api", "/api"]);
});
