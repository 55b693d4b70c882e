import type { Command } from "commander";
import { FATES, type Fate } from "@/lib/fates/fate";
import { describeRejection } from "@/lib/input/open-paths";
import { readPatch } from "@/lib/series/patch";
import { isAccepted } from "@/lib/series/patchwork";
import { describePosting } from "@/lib/series/posting";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { EXIT, printJson, printNotice, printTable } from "../output";
import { type PostingFate, readFates } from "../read-fates";
import { type ReadMail, readThreads, type SeriesThread } from "../read-postings";

type Listed = { thread: SeriesThread; applied: boolean } & PostingFate;

const spelled = (fate: Fate): string => fate.replace("_", "-");

function isApplied({ patches, replies }: SeriesThread, patchwork: ReadMail["patchwork"]): boolean {
  return (
    replies.some(({ mail }) => mail.applied) ||
    patches.some(({ messageId }) => isAccepted(patchwork.get(messageId)?.state))
  );
}

function printAsJson({ thread, applied, series, posting: { patches } }: Listed): void {
  const { applied: appliedNotice, paths: _paths, kind, ...posting } = describePosting(thread);
  printJson({
    ...posting,
    kind: kind.replace("_", "-"),
    seriesId: thread.seriesId,
    superseded: thread.superseded,
    applied,
    appliedNotice,
    fate: spelled(series.fate),
    fateReason: series.reason,
    patches: patches.map(({ patch: { number, title }, fate, hash, matches }) => ({
      ...{ number, title, fate: spelled(fate), commit: hash },
      sightings: matches.map(({ sighting: { kind, mailId, hash, at }, by }) => ({
        kind,
        by,
        messageId: mailId,
        commit: hash ?? null,
        at,
      })),
    })),
    aiDisclosed: posting.aiDisclosures.length > 0,
    findings: thread.replies.flatMap(({ mail }) =>
      mail.findings.map((claim) => ({ messageId: mail.messageId, ...claim })),
    ),
  });
}

function printAsTable(listed: Listed[]): void {
  const rows = listed.map(({ thread, series, posting: { wasTaken } }) => {
    const posting = describePosting(thread);
    return [
      posting.date?.toISOString().slice(0, 10) ?? "",
      `v${posting.version}`,
      posting.complete
        ? posting.patchCount
        : `${thread.patches.filter(({ placeholder }) => !placeholder).length} of ${posting.patchCount}`,
      `+${posting.insertions} -${posting.deletions}`,
      posting.replyCount,
      thread.superseded && !wasTaken ? "superseded" : series.fate === "unknown" ? "" : FATES[series.fate].toLowerCase(),
      posting.title,
    ];
  });
  printTable(["Date", "Version", "Patches", "Lines", "Replies", "State", "Title"], rows);
}

export function define(command: Command): void {
  command
    .description("list the patch series in mail or patch files, and how each ended, without a database")
    .argument("<files...>", "mbox, maildir, .eml, format-patch output, a diff or Patchwork JSON; - is standard input")
    .option("--tree <folder>", "a clone of mainline to look for the patches in")
    .option("--json", "print one JSON line per posting")
    .action(async (files: string[], options: { json?: boolean; tree?: string }) => {
      const tree = options.tree ? await KernelTree.open(options.tree) : null;
      const diffs = new Map<string, string>();
      const mail = await readThreads(files, (part) => tree && diffs.set(part.messageId, readPatch(part).diffText));
      const { threads, rejections } = mail;
      const fates = await readFates(mail, tree, diffs);
      const listed = threads.map((thread) => ({
        ...(fates.get(thread.root.messageId) as PostingFate),
        thread,
        applied: isApplied(thread, mail.patchwork),
      }));
      if (options.json) listed.forEach(printAsJson);
      else if (threads.length > 0) printAsTable(listed);
      if (threads.length === 0 && rejections.length === 0) printNotice("The input holds no patches.");
      for (const rejection of rejections) printNotice(describeRejection(rejection));
      if (rejections.length > 0) process.exitCode = EXIT.rejected;
    });
}
