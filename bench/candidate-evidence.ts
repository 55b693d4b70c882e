// How often real patches for syzbot bugs touch a stack, and how often they are flagged as hiding the crash.
// Usage: npx tsx bench/candidate-evidence.ts BUGS.jsonl MAILBOX... [--list]
import { hidingWarnings } from "@/lib/candidate/hiding";
import { stackContacts } from "@/lib/candidate/stack-contact";
import { printTable, printText } from "@/lib/cli/output";
import { parseCrashes } from "@/lib/crash/parse";
import { openPaths } from "@/lib/input/open-paths";
import { readPatch } from "@/lib/series/patch";
import { isMailbox, readMailbox } from "@/lib/sources/mailbox";

const reports = new Map<string, string>();
const patches = new Map<string, { bug: string; patch: ReturnType<typeof readPatch> }>();
for await (const input of openPaths(process.argv.slice(2).filter((argument) => argument !== "--list"))) {
  if (!("file" in input)) continue;
  if (isMailbox(input.file)) {
    for await (const item of readMailbox(input.file)) {
      if (!("message" in item) || !/^\[[^\]]*PATCH/.test(item.message.subject)) continue;
      const patch = readPatch(item.message);
      const bug = /^Reported-\S*by: .*syzbot\+([0-9a-f]+)@/m.exec(patch.commitMessage)?.[1];
      if (bug && patch.files.length > 0) patches.set(patch.diffHash, { bug, patch });
    }
  } else if (input.file.headText.startsWith('{"id"')) {
    for await (const { bytes } of input.file.lines()) {
      const { id, report } = JSON.parse(bytes.toString());
      reports.set(id, report);
    }
  }
}

const counts = new Map<string, number>();
for (const { bug, patch } of patches.values()) {
  const [crash] = parseCrashes(reports.get(bug) ?? "");
  if (!crash) continue;
  const levels = stackContacts(patch.files, crash.stacks).map(({ level }) => level);
  const closest = (["function", "file"] as const).find((level) => levels.includes(level)) ?? "none";
  const rules = hidingWarnings(patch.files, [crash]).map(({ rule }) => rule);
  for (const name of ["patches", `touches: ${closest}`, ...rules]) counts.set(name, (counts.get(name) ?? 0) + 1);
  if (rules.length > 0 && process.argv.includes("--list"))
    printText(`${rules} ${crash.title}\n${patch.title}\n${patch.diffText}`);
}
printTable(["", "count"], [...counts].sort());
