import { parentPort } from "node:worker_threads";
import { profileOf } from "@/lib/similarity/profile";
import { encodeProfile } from "@/lib/similarity/profile-bytes";
import { specimenOf, writtenSpecimen } from "@/lib/similarity/specimen";
import type { MatchLine, ReportLine } from "@/lib/sources/report-lines";

parentPort?.on("message", (line: ReportLine | MatchLine) => {
  const specimen =
    "kind" in line && line.kind !== "crash"
      ? writtenSpecimen(line.kind, line)
      : specimenOf({ title: line.title, date: line.date, log: "kind" in line ? line.text : line.report });
  const bytes = encodeProfile(profileOf(specimen));
  parentPort?.postMessage(bytes, [bytes.buffer]);
});
