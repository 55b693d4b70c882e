// Compares what is made of 200 mails that open threads on linux-can with their model-labelled kinds.
// Usage: npx tsx bench/reports-in-words.ts MAILBOX
import { hash } from "node:crypto";
import { printTable } from "@/lib/cli/output";
import { openPaths } from "@/lib/input/open-paths";
import { readMailbox } from "@/lib/sources/mailbox";
import { readReportMail } from "@/lib/sources/report-mail";
// The first ten digits of the SHA-256 of each Message-ID.
import labels from "./labels/thread-openers.json";

const rows = Object.entries(labels).map(([label, ids]) => {
  return { label, ids: new Set(ids.split(" ")), report: 0, unsure: 0, other: 0 };
});
for await (const opened of openPaths(process.argv.slice(2))) {
  if (!("file" in opened)) throw new Error(JSON.stringify(opened));
  for await (const item of readMailbox(opened.file)) {
    if (!("message" in item)) continue;
    const id = hash("sha256", item.message.messageId).slice(0, 10);
    const row = rows.find(({ ids }) => ids.delete(id));
    if (row) row[readReportMail(item.message).kind]++;
  }
}
printTable(
  ["Labelled", "Made a bug", "Asked about", "Left as mail", "Not in the mailbox"],
  rows.map(({ label, ids, report, unsure, other }) => [label, report, unsure, other, ids.size]),
);
