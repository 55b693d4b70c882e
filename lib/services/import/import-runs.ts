import type { Database, ImportRun } from "@/lib/db/client";
import type { Rejection } from "@/lib/input/open-paths";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";

export type ImportRunRow = Omit<ImportRun, "rejections"> & { rejections: Rejection[] };

export async function listImportRuns(db: Database, paging: Paging): Promise<Page<ImportRunRow>> {
  const runs = await db.importRun.findMany({ orderBy: { id: "desc" }, ...sliceOf(paging) });
  const items = runs.map((run) => ({ ...run, rejections: run.rejections as Rejection[] }));
  return pageOf(items, await db.importRun.count(), paging);
}
