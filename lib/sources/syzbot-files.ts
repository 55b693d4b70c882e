import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, Refusal } from "@/lib/errors";
import { InputFile } from "@/lib/input/input-file";
import { rejectionFor } from "@/lib/input/open-paths";
import type { RecordItem } from "./manager-workdir";
import {
  isSyzbotList,
  PUBLIC_DASHBOARD,
  parseSyzbotBug,
  parseSyzbotList,
  parseSyzbotListEntry,
  syzbotBugRecord,
  syzbotListEntryRecord,
} from "./syzbot-json";

const DETAILS = "details.json";

/** A line that is not JSON stays text, which is then rejected by itself as not being a bug. */
function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return line;
  }
}

async function parseJsonFile(file: InputFile): Promise<unknown> {
  const text = await file.text();
  try {
    return JSON.parse(text);
  } catch (error) {
    const lines = text.split(/[\r\n]/).filter((line) => line.trim());
    if (lines.length > 1 && /^\{.*\}\s*$/.test(lines[0] ?? "")) return lines.map(parseLine);
    throw new Refusal("invalid_input", `The JSON is damaged or cut off: ${messageOf(error)}.`);
  }
}

/** A saved bug, a saved list of bugs, or many bugs in an array or one a line. */
export async function* readSyzbotJsonFile(file: InputFile): AsyncGenerator<RecordItem> {
  const document = await parseJsonFile(file);
  const isList = isSyzbotList(document);
  const rows = isList ? parseSyzbotList(document) : [document].flat();
  for (const [index, row] of rows.entries()) {
    const name = row === document ? file.name : `${file.name}, entry ${index + 1}`;
    try {
      const record = isList
        ? syzbotListEntryRecord(parseSyzbotListEntry(row), PUBLIC_DASHBOARD)
        : syzbotBugRecord(parseSyzbotBug(row), PUBLIC_DASHBOARD);
      yield { file: name, record };
    } catch (error) {
      yield { rejection: rejectionFor(name, error) };
    }
  }
}

/** syz-db-export writes one folder per bug, named by its id. */
export async function isExportedBug(folder: string): Promise<boolean> {
  return /[0-9a-f]{40}\/?$/.test(folder) && (await readdir(folder).catch((): string[] => [])).includes(DETAILS);
}

/** The export holds no report, but has the text of one C reproducer, in a file named by its link's `x`. */
export async function* readExportedBug(folder: string): AsyncGenerator<RecordItem> {
  const open = (name: string): Promise<InputFile> => InputFile.open(join(folder, name), join(folder, name));
  const names = await readdir(folder);
  for await (const item of readSyzbotJsonFile(await open(DETAILS))) {
    for (const reproducer of ("record" in item && item.record.reproducers) || []) {
      const name = `${URL.parse(reproducer.url ?? "")?.searchParams.get("x")}.c`;
      if (reproducer.language === "c" && names.includes(name)) reproducer.text = await (await open(name)).text();
    }
    yield item;
  }
}
