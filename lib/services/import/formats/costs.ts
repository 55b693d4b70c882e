import { messageOf, Refusal } from "@/lib/errors";
import { rejectionFor } from "@/lib/input/open-paths";
import { importCosts } from "@/lib/services/costs/import-costs";
import { importAiReviews } from "@/lib/services/findings/import-ai-reviews";
import { mailImportOf } from "@/lib/services/series/mail-import";
import { isCostCsv } from "@/lib/sources/cost-csv";
import { isSashikoJson } from "@/lib/sources/sashiko-json";
import type { FileFormat } from "../format";
import type { ImportSink } from "../import-sink";

const sheetsOf = new WeakMap<ImportSink, { name: string; bytes: Uint8Array }[]>();

/** Sheets wait until the end of the import, so that they may come before the mail that they name. */
const costSheet: FileFormat = {
  recognises: (file) => isCostCsv(file.head),
  async import(file, sink): Promise<void> {
    sheetsOf.set(sink, [...(sheetsOf.get(sink) ?? []), { name: file.name, bytes: await file.bytes() }]);
  },
  async finish(sink): Promise<void> {
    await mailImportOf(sink).finish();
    for (const { name, bytes } of sheetsOf.get(sink) ?? []) {
      try {
        const { problems, ...counts } = await importCosts(sink.db, sink.actor, bytes);
        sink.count(counts);
        for (const { line, message } of problems) sink.reject({ file: name, line, reason: message });
      } catch (error) {
        sink.reject(rejectionFor(name, error));
      }
    }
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
