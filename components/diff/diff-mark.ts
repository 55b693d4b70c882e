import type { Tone } from "@/components/ui/badge";

/** A place in a posting: a patch's number, and a file and line as they are after that patch. */
export type DiffPlace = { patch: number; file?: string | null; line?: number | null };

/** A note shown in the diff below its line, or at the top of its file or patch when that line is not shown. */
export type DiffMark = DiffPlace & { tone: Tone; label: string; message: string };

export function diffAnchor({ patch, file, line }: DiffPlace): string {
  return `patch-${patch}${file ? `-${file.replace(/[^\w.-]/g, "_")}` : ""}${file && line ? `-L${line}` : ""}`;
}

/** Opens the diff at a place, also in a posting too long to show whole. */
export function diffHref(seriesId: number, postingId: number, place: DiffPlace): string {
  const query = new URLSearchParams({ posting: String(postingId), patch: String(place.patch) });
  if (place.file) query.set("file", place.file);
  if (place.line) query.set("line", String(place.line));
  return `/series/${seriesId}?${query}#${diffAnchor(place)}`;
}
