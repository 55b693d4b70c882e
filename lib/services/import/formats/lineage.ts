import { rejectionFor } from "@/lib/input/open-paths";
import { bugNamedBy, setReveal } from "@/lib/services/lineage/reveals";
import { isRevealCsv, readRevealCsv } from "@/lib/sources/reveal-csv";
import type { FileFormat } from "../format";

export const revealSheet: FileFormat = {
  recognises: (file) => isRevealCsv(file.head),
  async import(file, sink): Promise<void> {
    const { rows, problems } = readRevealCsv(await file.bytes());
    for (const { line, message } of problems) sink.reject({ file: file.name, line, reason: message });
    // Left to the end, so that a sheet may come before the bugs that it names.
    sink.atEnd(async () => {
      for (const { line, bug, ...reveal } of rows) {
        try {
          const isNew = await setReveal(sink.db, sink.actor, { ...reveal, id: await bugNamedBy(sink.db, bug) }, "bug");
          sink.count(isNew ? { added: 1 } : { unchanged: 1 });
        } catch (error) {
          sink.reject({ ...rejectionFor(file.name, error), line });
        }
      }
    });
  },
};
