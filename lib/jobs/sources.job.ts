import { dueSourceIds } from "@/lib/services/sources/manage-sources";
import { runSource } from "@/lib/services/sources/run-source";
import type { Job } from "./job";

/** A first run can take hours, so after this long it lets the sources that are waiting have their turn. */
const TURN_MS = 10 * 60_000;

/** One source at a time, so that two sources on one site do not double the requests to it. */
export const job: Job = {
  due: async ({ db }) => ((await dueSourceIds(db)).length > 0 ? ["all"] : []),
  async run(_, { db, signal }): Promise<void> {
    const [id] = await dueSourceIds(db);
    if (id === undefined) return;
    const turnEndsAt = Date.now() + TURN_MS;
    const shouldPause = async (): Promise<boolean> => Date.now() > turnEndsAt && (await dueSourceIds(db)).length > 0;
    await runSource(db, id, { signal, shouldPause });
  },
};
