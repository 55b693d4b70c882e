import { parentPort } from "node:worker_threads";
import { profileOf } from "@/lib/similarity/profile";
import { encodeProfile } from "@/lib/similarity/profile-bytes";
import { specimenOf } from "@/lib/similarity/specimen";
import type { ReportLine } from "@/lib/sources/report-lines";

parentPort?.on("message", ({ title, date, report }: ReportLine) => {
  const bytes = encodeProfile(profileOf(specimenOf({ title, date, log: report })));
  parentPort?.postMessage(bytes, [bytes.buffer]);
});
