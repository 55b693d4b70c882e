import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Crash } from "@/lib/crash/crash";
import { parseCrashes } from "@/lib/crash/parse";
import { packageRoot } from "@/lib/installation";

const FOLDER = join(packageRoot(), "lib/crash/fixtures");

/** Invented reports, one crash each, as bare kernel lines. */
export const CRASH_LOG_NAMES = readdirSync(FOLDER).map((file) => file.replace(/\.log$/, ""));

export function crashLog(name: string): string {
  return readFileSync(join(FOLDER, `${name}.log`), "utf8");
}

/** A short x86 report: the given first lines, then a trace through the given functions. */
export function reportWith(headline: string | string[], ...functions: string[]): string {
  const frames = [...functions, "do_syscall_64"].map((name) => ` ${name}+0x1c/0x90`);
  const header = ["CPU: 0 PID: 77 Comm: probe Not tainted 6.12.0 #1", "Call Trace:", " <TASK>"];
  return [headline, header, frames, " </TASK>", ""].flat().join("\n");
}

export function onlyCrash(log: string, noiseFrames?: string[]): Crash {
  const [crash, ...more] = parseCrashes(log, { noiseFrames });
  if (!crash || more.length > 0) throw new Error(`Expected one crash, found ${crash ? more.length + 1 : 0}.`);
  return crash;
}
