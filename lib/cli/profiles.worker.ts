import { parentPort } from "node:worker_threads";
import type { MatchLine, ReportLine } from "@/lib/sources/report-lines";
import { profileOf } from "@/lib/suggestions/profile";
import { encodeProfile } from "@/lib/suggestions/profile-bytes";
import { specimenOf, writtenSpecimen } from "@/lib/suggestions/specimen";

parentPort?.on("message", (line: ReportLine | MatchLine) => {
  const specimen =
    "kind" in line && line.kind !== "crash"
      ? writtenSpecimen(line.kind, line)
      : specimenOf({ title: line.title, date: line.date, log: "kind" in line ? line.text : line.report });
  const bytes = encodeProfile(profileOf(specimen));
  parentPort?.postMessage(bytes, [bytes.buffer]);
});
