/**
 * How well blame carries to logs that it was not made from. The noise tables were written with every log in view, so
 * this cuts them down to the patterns that one half of the logs and the training bugs call for, and titles the other half.
 * Usage: npx tsx bench/parse-held-out.ts LOGS-FOLDER BUGS.jsonl.gz
 * The folder holds syzkaller's test logs, and expected.jsonl with each one's "file", "title" and "corrupted".
 */
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { namePatterns } from "@/lib/crash/name-patterns";
import { KIND_NOISE_TABLE, NOISE_TABLE } from "@/lib/crash/noise-table";
import { decodeText } from "@/lib/text/decode";
import { readTrainingBugs } from "@/training/training-bugs";

type Labelled = { title: string; report: string };

const [folder, bugsPath, heldOutHalf] = process.argv.slice(2);
if (!folder || !bugsPath) throw new Error("Give the folder of logs, and a JSON Lines file of syzbot's bugs.");

function halfOfLogs(folder: string, half: number): Labelled[] {
  const rows = readFileSync(join(folder, "expected.jsonl"), "utf8").trim().split("\n");
  return rows
    .map((row) => JSON.parse(row))
    .filter(
      ({ file, title, corrupted }) =>
        title && !corrupted && Number.parseInt(hash("sha1", file)[0] ?? "", 16) % 2 === half,
    )
    .map(({ file, title }) => ({ title, report: decodeText(readFileSync(join(folder, file))) }));
}

/** The functions that stand above the one in a labelled title, and so were skipped. */
async function skippedIn(crashes: Labelled[]): Promise<string[]> {
  const { parseCrashes } = await import("@/lib/crash/parse");
  const { classifyTitle } = await import("@/lib/crash/classify-title");
  const { titleNames } = await import("@/lib/crash/title");
  const names = crashes.flatMap(({ title, report }) => {
    const blamed = classifyTitle(title).function ?? "";
    for (const { frames } of parseCrashes(report)[0]?.stacks ?? []) {
      const at = frames.findIndex((frame) => !frame.inline && titleNames(frame.function).includes(blamed));
      // A stall's title names its entry point, so what is above that is no noise.
      if (at >= 0) return frames.slice(0, at).filter(({ noise }) => noise || !/stall|lockup|stack/.test(title));
    }
    return [];
  });
  return [...new Set(names.map((frame) => frame.function.replace(/^_+/, "")))];
}

/** Runs in a process of its own, since the parser reads its tables once. */
async function measure(logs: Labelled[], skipped: string[]): Promise<void> {
  const patterns = { all: 0, kept: 0 };
  for (const table of [NOISE_TABLE, KIND_NOISE_TABLE] as Record<string, string>[]) {
    for (const [reason, text] of Object.entries(table)) {
      const all = text.trim().split(/\s+/);
      const kept = all.filter((pattern) => skipped.some(RegExp.prototype.test, namePatterns(pattern)));
      table[reason] = kept.join(" ");
      patterns.all += all.length;
      patterns.kept += kept.length;
    }
  }
  const { parseCrashes } = await import("@/lib/crash/parse");
  const titled = logs.map(({ title, report }) => ({ title, crash: parseCrashes(report)[0] }));
  const same = titled.filter(({ title, crash }) => crash?.title === title).length;
  const joined = titled.filter(({ title, crash }) => crash?.title === title || crash?.altTitles.includes(title)).length;
  console.log(
    `${patterns.kept} of ${patterns.all} patterns kept. Of ${logs.length} logs, ${same} get syzkaller's title (${((100 * same) / logs.length).toFixed(1)}%), and ${joined} that or an alternative.`,
  );
}

if (heldOutHalf) {
  await measure(halfOfLogs(folder, Number(heldOutHalf)), JSON.parse(readFileSync(0, "utf8")));
} else {
  const fromBugs = await skippedIn(readTrainingBugs(bugsPath));
  for (const half of [0, 1]) {
    const input = JSON.stringify([...fromBugs, ...(await skippedIn(halfOfLogs(folder, 1 - half)))]);
    const command = [...process.execArgv, ...process.argv.slice(1), String(half)];
    execFileSync(process.execPath, command, { input, stdio: ["pipe", "inherit", "inherit"] });
  }
}
