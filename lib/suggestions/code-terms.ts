import { DAY_MS } from "@/lib/text/dates";
import { add, type Bag, type Bags } from "./fields";

// The terms for a name, a place in the source and a date, which must be spelled alike for crashes and for patches.

/** As coarse as a maintainer's field: "net", "sound", "drivers/usb", "fs/ext4". */
const AREA = /^(?:(?:drivers|fs|kernel|arch)\/[\w-]+(?=\/)|(?!include|lib)\w+(?=\/))/;
/** Code moves by a few dozen lines between the kernel that crashed and the one that is patched. */
const PLACE_LINES = 80;

export const areaOf = (path: string | null | undefined): string | undefined => AREA.exec(path ?? "")?.[0];
export const directoryOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const partsOf = (name: string): string[] => name.split(/[_:]+/).filter((part) => part.length > 1);
export const pathPartsOf = (path: string): string[] =>
  path
    .toLowerCase()
    .replace(/\.\w+$/, "")
    .split(/[^a-z\d]+/);

/** Two grids, so that neighbours on either side of one's boundary still meet in the other. */
function addCells(bag: Bag, label: string, value: number, span: number, emphasis = 1): void {
  add(bag, `${label} ${span}:${Math.floor(value / span)}`, emphasis);
  add(bag, `${label} ${span}+${Math.floor(value / span + 0.5)}`, emphasis);
}

/** Functions that work on one object tend to begin alike. */
export function addNameParts(bags: Bags, name: string, emphasis: number): void {
  const parts = partsOf(name.toLowerCase());
  for (const part of parts) add(bags.nameParts, part, emphasis);
  if (parts.length > 1) add(bags.nameStems, `${parts[0]}_${parts[1]}`, emphasis);
}

export function addFile(bags: Bags, path: string, emphasis: number): void {
  if ((bags.files.get(path) ?? 0) >= emphasis) return;
  add(bags.files, path, emphasis);
  add(bags.directories, directoryOf(path), emphasis);
  add(bags.areas, areaOf(path), emphasis);
  for (const part of pathPartsOf(path)) add(bags.pathParts, part, emphasis);
}

export function addPlace(bags: Bags, path: string, line: number, emphasis: number): void {
  add(bags.lines, `${path}:${line}`, emphasis);
  addCells(bags.places, path, line, PLACE_LINES, emphasis);
}

/** Spans of time, so that the index can find what began together but shares no name. Long ones are per field of work. */
export function addPeriods(bag: Bag, date: Date | null, fields: (string | undefined)[]): void {
  if (!date) return;
  const day = date.getTime() / DAY_MS;
  for (const span of [2, 8]) addCells(bag, "", day, span);
  for (const field of fields) for (const span of field ? [32, 90] : []) addCells(bag, field as string, day, span);
}

/** The names under which a file's field of work goes, as in a patch's subject: "net" and "bluetooth". */
export function workFieldsOf(path: string | null | undefined): (string | undefined)[] {
  return [areaOf(path), directoryOf(path ?? "")].map((folder) => folder?.split("/").at(-1));
}
