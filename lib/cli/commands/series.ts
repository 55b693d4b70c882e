import type { Command } from "commander";
import { describeRejection } from "@/lib/input/open-paths";
import { isAccepted } from "@/lib/series/patchwork";
import { describePosting } from "@/lib/series/posting";
import { EXIT, printJson, printNotice, printTable } from "../output";
import { readThreads, type SeriesThread } from "../read-postings";

function isApplied({ patches, replies }: SeriesThread, patchworkStates: Map<string, string>): boolean {
  return (
    replies.some(({ mail }) => mail.applied) ||
    patches.some(({ messageId }) => isAccepted(patchworkStates.get(messageId)))
  );
}

function printAsJson(thread: SeriesThread, patchworkStates: Map<string, string>): void {
  const { applied, paths: _paths, ...posting } = describePosting(thread);
  printJson({
    ...posting,
    seriesId: thread.seriesId,
    superseded: thread.superseded,
    applied: isApplied(thread, patchworkStates),
    appliedNotice: applied,
    aiDisclosed: posting.aiDisclosures.length > 0,
    findings: thread.replies.flatMap(({ mail }) =>
      mail.findings.map((claim) => ({ messageId: mail.messageId, ...claim })),
    ),
  });
}

function printAsTable(threads: SeriesThread[], patchworkStates: Map<string, string>): void {
  const rows = threads.map((thread) => {
    const posting = describePosting(thread);
    return [
      posting.date?.toISOString().slice(0, 10) ?? "",
      `v${posting.version}`,
      posting.complete
        ? posting.patchCount
        : `${thread.patches.filter(({ placeholder }) => !placeholder).length} of ${posting.patchCount}`,
      `+${posting.insertions} -${posting.deletions}`,
      posting.replyCount,
      isApplied(thread, patchworkStates) ? "applied" : thread.superseded ? "superseded" : "",
      posting.title,
    ];
  });
  printTable(["Date", "Version", "Patches", "Lines", "Replies", "State", "Title"], rows);
}

export function define(command: Command): void {
  command
    .description("list the patch series in mail or patch files, without a database")
    .argument("<files...>", "mbox, maildir, .eml, format-patch output, a diff or Patchwork JSON; - is standard input")
    .option("--json", "print one JSON line per posting")
    .action(async (files: string[], options: { json?: boolean }) => {
      const { threads, patchworkStates, rejections } = await readThreads(files);
      if (options.json) for (const thread of threads) printAsJson(thread, patchworkStates);
      else if (threads.length > 0) printAsTable(threads, patchworkStates);
      if (threads.length === 0 && rejections.length === 0) printNotice("The input holds no patches.");
      for (const rejection of rejections) printNotice(describeRejection(rejection));
      if (rejections.length > 0) process.exitCode = EXIT.rejected;
    });
}
