import type { DeskCheck, GateResult } from "@/lib/desk-check/judge";
import { type ClonePair, describeEvidence, type Evidence } from "@/lib/desk-check/measurement";
import { type CopyLine, sideBySide } from "@/lib/desk-check/side-by-side";
import { printText } from "./output";

const RESULTS = { pass: "no objection", warn: "warning", return: "RETURN" } as const;
const EVIDENCE_SHOWN = 10;
const MAX_COPY_WIDTH = 90;

function evidenceLine(evidence: Evidence, patchCount: number): string {
  const patch = evidence.patch !== null && patchCount > 1 ? `[${evidence.patch}/${patchCount}] ` : "";
  return `        ${patch}${describeEvidence(evidence)}`;
}

function copyLine(line: CopyLine | null): string {
  const text = line?.pieces.map(({ text, mark }) => (mark === "differs" ? `«${text}»` : text)).join("") ?? "";
  return `${String(line?.number ?? "").padStart(6)} ${text.replaceAll("»«", "").replaceAll("\t", "  ")}`;
}

function cloneLines(pair: ClonePair): string[] {
  const rows = sideBySide(pair).map(({ original, copy }) => [copyLine(original), copyLine(copy)]);
  const all = [[`  ${pair.original.file}`, pair.copy.file], ...rows];
  const width = Math.min(Math.max(...all.map(([left = ""]) => left.length)), MAX_COPY_WIDTH);
  return ["", ...all.map(([left = "", right]) => `      ${left.padEnd(width)} | ${right}`.trimEnd())];
}

function gateLines(gate: GateResult, patchCount: number, verbose: boolean): string[] {
  const shown = verbose ? gate.evidence : gate.evidence.slice(0, gate.status === "pass" ? 0 : EVIDENCE_SHOWN);
  const hidden = gate.status === "pass" ? 0 : gate.evidence.length - shown.length;
  return [
    `  ${gate.status.padEnd(4)}  ${gate.name.padEnd(12)}  ${gate.summary}`,
    ...(gate.status === "fail" ? gate.reasons.map((reason) => `        ${reason}`) : []),
    ...shown.map((evidence) => evidenceLine(evidence, patchCount)),
    ...(hidden > 0 ? [`        And ${hidden} more; --verbose lists them.`] : []),
    ...(verbose ? (gate.clones ?? []).flatMap(cloneLines) : []),
  ];
}

export function printDeskCheck(title: string, patchCount: number, check: DeskCheck, verbose: boolean): void {
  const gates = check.gates.flatMap((gate) => gateLines(gate, patchCount, verbose));
  printText([`${title}: ${RESULTS[check.verdict]}`, ...gates, ""].join("\n"));
}
