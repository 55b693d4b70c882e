/**
 * Parsing speed: syzbot reports a second, and seconds by size for logs of several shapes.
 * Usage: npx tsx bench/parse.ts REPORTS.jsonl[.gz]   (one JSON object a line, with the text in "report")
 */
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parseCrashes } from "@/lib/crash/parse";
import { decodeText } from "@/lib/text/decode";

const MB = 1024 * 1024;
const SIZES_MB = [5, 50];
const PASSES = 5;

function timed(work: () => void): { wall: number; cpu: number } {
  const [started, before] = [performance.now(), process.cpuUsage()];
  work();
  const { user, system } = process.cpuUsage(before);
  return { wall: (performance.now() - started) / 1000, cpu: (user + system) / 1e6 };
}

function readReports(path: string): string[] {
  const bytes = readFileSync(path);
  const lines = decodeText(path.endsWith(".gz") ? gunzipSync(bytes) : bytes).split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line).report);
}

function printThroughput(reports: string[]): void {
  console.log(`${reports.length} reports, reports a second`);
  for (let pass = 1; pass <= PASSES; pass++) {
    const { wall, cpu } = timed(() => {
      for (const report of reports) parseCrashes(report);
    });
    console.log(
      `  pass ${pass}: ${Math.round(reports.length / wall)} by the clock, ${Math.round(reports.length / cpu)} by CPU time`,
    );
  }
}

/** Each shape is a start, and a unit that is repeated to fill the size. */
function shapes(reports: string[]): Record<string, [string, string]> {
  const crashes = reports.slice(0, 200).join("\n");
  const stamped = (line: string, index: number): string => `[${(index / 1000).toFixed(6).padStart(12)}] ${line}`;
  const chatter = Array.from({ length: 5000 }, (_, index) => stamped(`usb 1-1: new device number ${index}`, index));
  const headline = "WARNING: CPU: 0 PID: 1 at kernel/exit.c:1 do_exit+0x1/0x2\n";
  return {
    "crash after crash": ["", crashes],
    "journal with no crash": ["", chatter.map((line) => `Mar 09 07:41:18 bench kernel: ${line}\n`).join("")],
    "crashes on one line": ["", crashes.split("\n").map(stamped).join(" ")],
    "crashes on one line, no stamps": ["", crashes.replaceAll("\n", " ")],
    "one line of one letter": [headline, "a"],
    "one line of spaces": [headline, " "],
    "one line of brackets": [headline, "[ 1."],
    "one line of frames": [headline, " f+0x1/0x2"],
    "one endless trace": [headline, " f+0x1/0x2\n g+0x1/0x2\n"],
    "blank lines": [headline, "\n"],
    "soft line breaks": [headline, "a=3D=\n"],
  };
}

function printScaling(reports: string[]): void {
  console.log(`\n${"CPU seconds".padEnd(34)}${SIZES_MB.map((size) => `${size} MB`.padStart(8)).join("")}`);
  for (const [name, [start, unit]] of Object.entries(shapes(reports))) {
    const seconds = SIZES_MB.map((size) => {
      const log = decodeText(Buffer.concat([Buffer.from(start), Buffer.alloc(size * MB - start.length, unit)]));
      return timed(() => parseCrashes(log))
        .cpu.toFixed(2)
        .padStart(8);
    });
    console.log(`  ${name.padEnd(32)}${seconds.join("")}`);
  }
}

const path = process.argv[2];
if (!path) throw new Error("Give the path of a JSON Lines file of reports.");
const reports = readReports(path);
printThroughput(reports);
printScaling(reports);
