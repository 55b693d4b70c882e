import type { Command } from "commander";
import { EXIT, printJson, printNotice, printText } from "@/lib/cli/output";
import type { Crash } from "@/lib/crash/crash";
import { crashTypeInfo } from "@/lib/crash/crash-types";
import { parseCrashes } from "@/lib/crash/parse";
import { Refusal } from "@/lib/errors";
import type { InputFile } from "@/lib/input/input-file";
import { describeRejection, openPaths, type Rejection, rejectionFor } from "@/lib/input/open-paths";
import { mailboxFormat, readMailbox } from "@/lib/sources/mailbox";
import { routeCrash } from "@/lib/subsystem/route";
import { looksBinary } from "@/lib/text/decode";

type Options = { json?: boolean; stacks?: boolean; noise?: string[] };

function withSubsystems(crash: Crash): object {
  const matches = routeCrash(crash);
  return { ...crash, subsystems: matches.map((match) => match.name), subsystemRules: matches };
}

function printStacks(crash: Crash): void {
  for (const stack of crash.stacks) {
    printText(`\n  ${stack.label}`);
    for (const frame of stack.frames) {
      const mark = frame.blamed ? ">" : frame.noise ? "~" : " ";
      const place = frame.file && `${frame.file}:${frame.line ?? "?"}`;
      const parts = [frame.function, place, frame.module && `[${frame.module}]`, frame.inline && "[inline]"];
      printText(`  ${mark} ${parts.filter(Boolean).join(" ")}`);
    }
  }
}

function printCrash(file: string, crash: Crash, options: Options): void {
  const subsystem = routeCrash(crash)[0];
  const facts: [string, string | null | undefined][] = [
    ["type", `${crashTypeInfo(crash.type).label}, impact ${crash.impact}${crash.corrupted ? ", damaged report" : ""}`],
    ["blame", crash.blameReason],
    ["file", crash.guiltyFile],
    ["subsystem", subsystem && `${subsystem.name}: ${subsystem.rule}`],
    [
      "kernel",
      [crash.kernelVersion, crash.architecture, crash.taint && `tainted ${crash.taint}`].filter(Boolean).join(", "),
    ],
    ["frames", crash.frames.slice(0, 5).join(" < ")],
    ...crash.problems.map((problem): [string, string] => ["problem", problem]),
  ];
  printText(`${file}:${crash.startLine}: ${crash.title}`);
  for (const [name, value] of facts) if (value) printText(`  ${name.padEnd(10)} ${value}`);
  if (options.stacks) printStacks(crash);
  printText("");
}

/** A log as it is; of mail, each message's decoded text and attachments. */
async function* textsOf(file: InputFile): AsyncGenerator<string> {
  const format = mailboxFormat(file);
  if (format !== "mbox" && format !== "message") {
    yield await file.text();
    return;
  }
  for await (const item of readMailbox(file)) {
    if ("rejection" in item) reject(item.rejection);
    else yield* [item.message.body, ...item.message.attachments.map(({ text }) => text)];
  }
}

async function parseFile(file: InputFile, options: Options): Promise<void> {
  const crashes: Crash[] = [];
  for await (const text of textsOf(file)) crashes.push(...parseCrashes(text, { noiseFrames: options.noise }));
  if (crashes.length === 0 && looksBinary(file.head)) {
    throw new Refusal("invalid_input", "This is a binary file, not a kernel log. Export the log as text first.");
  }
  if (options.json) printJson({ file: file.name, crashes: crashes.map(withSubsystems) });
  else if (crashes.length === 0) printText(`${file.name}: no crash found`);
  else for (const crash of crashes) printCrash(file.name, crash, options);
}

function reject(rejection: Rejection): void {
  printNotice(describeRejection(rejection));
  process.exitCode = EXIT.rejected;
}

export function define(command: Command): void {
  command
    .description("show the crashes in kernel logs, without storing them")
    .argument("<file...>", 'logs, mail, folders or gzip files; "-" reads standard input')
    .option("--json", "print one JSON line per file")
    .option("--stacks", "print every stack: > marks the blamed frame, ~ marks noise")
    .option("--noise <names>", "functions never to blame, separated by commas; * matches anything", (names) =>
      names.split(","),
    )
    .action(async (paths: string[], options: Options) => {
      for await (const input of openPaths(paths)) {
        if ("rejection" in input) reject(input.rejection);
        if (!("file" in input)) continue;
        await parseFile(input.file, options).catch((error) => reject(rejectionFor(input.file.name, error)));
      }
    });
}
