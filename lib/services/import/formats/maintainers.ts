import { Refusal } from "@/lib/errors";
import { importMaintainers } from "@/lib/services/parsing/maintainers";
import { looksLikeMaintainers, readMaintainers } from "@/lib/subsystem/maintainers-file";
import type { FileFormat } from "../format";

/** The kernel's own file has some 3,300. */
const MOST_SECTIONS = 20_000;

const maintainersFile: FileFormat = {
  recognises: (file) => looksLikeMaintainers(file.headText),
  import: async (file, sink) => {
    const { sections, problems } = readMaintainers(await file.text());
    if (sections.length === 0) {
      throw new Refusal("invalid_input", "It has no section. Put a title on the line above the M:, L: and F: lines.");
    }
    if (sections.length > MOST_SECTIONS) {
      throw new Refusal("too_large", `It has ${sections.length} sections; the limit is ${MOST_SECTIONS}.`);
    }
    sink.count(await importMaintainers(sink.db, sink.actor, sections));
    for (const problem of problems) sink.reject({ file: file.name, ...problem });
  },
};

export const MAINTAINERS_FORMATS: FileFormat[] = [maintainersFile];
