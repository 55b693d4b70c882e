import { messageOf, Refusal } from "@/lib/errors";
import { rejectionFor } from "@/lib/input/open-paths";
import { importCosts } from "@/lib/services/costs/import-costs";
import { importAiReviews } from "@/lib/services/findings/import-ai-reviews";
import { isCostCsv } from "@/lib/sources/cost-csv";
import { isSashikoJson } from "@/lib/sources/sashiko-json";
import type { FileFormat } from "../format";

/** Sheets wait until the end of the import, so that they may come before the mail that they name. */
const costSheet: FileFormat = {
  recognises: (file) => isCostCsv(file.head),
  async import(file, sink): Promise<void> {
    const bytes = await file.bytes();
    sink.atEnd(async () => {
      try {
        const { problems, notes, ...counts } = await importCosts(sink.db, sink.actor, bytes);
        sink.count(counts);
        for (const { line, message } of problems) sink.reject({ file: file.name, line, reason: message });
        for (const { line, message } of notes) sink.note({ file: file.name, line, reason: message });
      } catch (error) {
        sink.reject(rejectionFor(file.name, error));
      }
    });
  },
};

const sashikoJson: FileFormat = {
  recognises: (file) => isSashikoJson(file.headText),
  async import(file, sink): Promise<void> {
    const { problems, ...counts } = await importAiReviews(sink.db, parseJson(await file.text()));
    sink.count(counts);
    for (const reason of problems) sink.reject({ file: file.name, reason });
  },
};

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal("invalid_input", `It looks like Sashiko's JSON, but cannot be read: ${messageOf(error)}.`);
  }
}

export const COST_FORMATS: FileFormat[] = [sashikoJson, costSheet];
