import type { Command } from "commander";
import { describeRejection } from "@/lib/input/open-paths";
import { describePosting } from "@/lib/series/posting";
import { EXIT, printJson, printNotice, printTable } from "../output";
import { readThreads, type SeriesThread } from "../read-postings";

function printAsJson(thread: SeriesThread): void {
  const { applied, paths: _paths, ...posting } = describePosting(thread);
  printJson({
    ...posting,
    seriesId: thread.seriesId,
    applied: applied !== null,
    appliedNotice: applied,
    aiDisclosed: posting.aiDisclosures.length > 0,
    findings: thread.replies.flatMap(({ mail }) =>
      mail.findings.map((claim) => ({ messageId: mail.messageId, ...claim })),
    ),
  });
}

function printAsTable(threads: SeriesThread[]): void {
  const latest = new Map(threads.map((thread) => [thread.seriesId, thread]));
  const rows = threads.map((thread) => {
    const posting = describePosting(thread);
    const superseded = latest.get(thread.seriesId) !== thread;
    return [
      posting.date?.toISOString().slice(0, 10) ?? "",
      `v${posting.version}`,
      posting.complete ? posting.patchCount : `${thread.patches.length} of ${posting.patchCount}`,
      `+${posting.insertions} -${posting.deletions}`,
      posting.replyCount,
      posting.applied ? "applied" : superseded ? "superseded" : "",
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
      const { threads, rejections } = await readThreads(files);
      if (options.json) threads.forEach(printAsJson);
      else if (threads.length > 0) printAsTable(threads);
      if (threads.length === 0 && rejections.length === 0) printNotice("The input holds no patches.");
      for (const rejection of rejections) printNotice(describeRejection(rejection));
      if (rejections.length > 0) process.exitCode = EXIT.rejected;
    });
}
