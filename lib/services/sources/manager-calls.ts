import { createHash } from "node:crypto";
import type { Database, Manager } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { isRefusal, orNotFound, Refusal } from "@/lib/errors";
import { titleKeys } from "@/lib/identity/match-keys";
import { cleanTitle, readTitle } from "@/lib/identity/title";
import { BugPlacer } from "@/lib/services/identity/bug-placer";
import { BY_HAND } from "@/lib/services/reports/arrival";
import { storeRecords } from "@/lib/services/reports/store-records";
import {
  type DashapiCall,
  inflatePayload,
  type ManagerCrashId,
  managerCrashRecord,
  parseManagerBuild,
  parseManagerCrash,
  parseManagerCrashId,
  parsePushedRecord,
} from "@/lib/sources/dashapi";
import { MANAGER_FOLDER_SOURCE } from "@/lib/sources/manager-workdir";
import { WORKDIR_METHOD } from "@/lib/sources/pushed-workdir";
import { decodeText } from "@/lib/text/decode";

const MAX_FAILED_REPRODUCTIONS = 3;
/** Retries come a second apart, and a real attempt to reproduce takes minutes. */
const RETRY_WINDOW_MS = 60_000;
/** A manager makes these by itself, and is content with an empty answer. */
const ACKNOWLEDGED = ["manager_stats", "log_to_repro", "repro_task_done", "log_error"];

type Received = DashapiCall & { json: Buffer; payloadHash: string; receivedAt: Date };

/** The bug that a crash with this title would join now. */
async function bugTitled(db: Database, title: string): Promise<number | undefined> {
  const placement = { title: readTitle(title), matchKeys: titleKeys([title]), seenAt: new Date() };
  return (await BugPlacer.load(db, [placement], BY_HAND, { isArriving: true })).find(placement)?.id;
}

function failuresOf(title: string, bugId: number | undefined): { OR: { title?: string; bugId: number | null }[] } {
  return { OR: [{ title: cleanTitle(title), bugId: null }, ...(bugId ? [{ bugId }] : [])] };
}

/** Always saying no would switch the manager's reproduction off, and always saying yes would keep it from fuzzing. */
async function needsReproducer(db: Database, crash: ManagerCrashId, bugId: number | undefined): Promise<boolean> {
  if (crash.Corrupted || crash.Suppressed) return false;
  if (bugId && (await db.reproducer.count({ where: { bugId, obsolete: false } })) > 0) return false;
  return (await db.failedReproduction.count({ where: failuresOf(crash.Title, bugId) })) < MAX_FAILED_REPRODUCTIONS;
}

async function countFailure(db: Database, title: string, { payloadHash, receivedAt }: Received): Promise<void> {
  const bugId = await bugTitled(db, title);
  await exclusively(db, "failed reproductions", async (tx) => {
    const recent = { gt: new Date(receivedAt.getTime() - RETRY_WINDOW_MS) };
    const isRetry = await tx.failedReproduction.findFirst({ where: { title, payloadHash, receivedAt: recent } });
    if (!isRetry) await tx.failedReproduction.create({ data: { title, bugId, payloadHash, receivedAt } });
  });
}

async function reportCrash(db: Database, call: Received): Promise<object> {
  const { json, payloadHash, payload, client, receivedAt } = call;
  const crash = parseManagerCrash(json);
  let bugId = (await db.managerCrash.findUnique({ where: { payloadHash }, select: { bugId: true } }))?.bugId;
  if (bugId === undefined) {
    const build = await db.kernelBuild.findUnique({ where: { id: crash.BuildID } });
    const kernel = build && {
      kernelRepository: build.kernelRepository ?? undefined,
      kernelCommit: build.kernelCommit ?? undefined,
      configText: build.configText ?? undefined,
    };
    const record = managerCrashRecord(crash, receivedAt, kernel ?? undefined);
    // If the second write fails, the manager sends the crash again, and the first adds nothing twice.
    bugId = (await storeRecords(db, [record], { source: "syz-manager", isAutomatic: true }))[0]?.bugIds[0];
    if (bugId === undefined) return { NeedRepro: false };
    const originalTitle =
      crash.OriginalTitle && crash.OriginalTitle !== crash.Title ? cleanTitle(crash.OriginalTitle) : null;
    // The reproducer led to another bug, so the one that the manager was after still has none.
    if (originalTitle && (await bugTitled(db, originalTitle)) !== bugId) await countFailure(db, originalTitle, call);
    const sent = { payloadHash, payload: new Uint8Array(payload), hasLog: crash.Log.length > 0 };
    await db.managerCrash.createMany({
      data: [{ ...sent, manager: client, bugId, originalTitle, receivedAt }],
      skipDuplicates: true,
    });
  }
  return { NeedRepro: await needsReproducer(db, crash, bugId) };
}

async function needRepro(db: Database, { json }: Received): Promise<object> {
  const crash = parseManagerCrashId(json);
  return { NeedRepro: await needsReproducer(db, crash, await bugTitled(db, crash.Title)) };
}

async function reportFailedRepro(db: Database, call: Received): Promise<object> {
  await countFailure(db, cleanTitle(parseManagerCrashId(call.json).Title), call);
  return {};
}

async function uploadBuild(db: Database, { json }: Received): Promise<object> {
  const { ID: id, KernelRepo, KernelCommit, KernelConfig } = parseManagerBuild(json);
  const build = {
    kernelRepository: KernelRepo || null,
    kernelCommit: KernelCommit || null,
    configText: decodeText(KernelConfig) || null,
  };
  await db.kernelBuild.upsert({ where: { id }, create: { id, ...build }, update: build });
  return {};
}

async function savePushedRecord(db: Database, { json }: Received): Promise<object> {
  const [stored] = await storeRecords(db, [parsePushedRecord(json)], {
    source: MANAGER_FOLDER_SOURCE,
    isAutomatic: true,
  });
  return { isNew: stored?.isNew ?? false };
}

const HANDLERS = new Map<string, (db: Database, call: Received) => Promise<object>>([
  ["report_crash", reportCrash],
  ["need_repro", needRepro],
  ["report_failed_repro", reportFailedRepro],
  ["upload_build", uploadBuild],
  [WORKDIR_METHOD, savePushedRecord],
]);

async function answer(db: Database, call: DashapiCall, receivedAt: Date): Promise<object> {
  if (ACKNOWLEDGED.includes(call.method)) return {};
  const handler = HANDLERS.get(call.method);
  if (!handler) {
    const known = [...HANDLERS.keys(), ...ACKNOWLEDGED].join(", ");
    throw new Refusal("invalid_input", `The method "${call.method}" is not supported. These are: ${known}.`);
  }
  const json = await inflatePayload(call.payload);
  return handler(db, { ...call, json, receivedAt, payloadHash: createHash("sha256").update(json).digest("hex") });
}

/** Resolves, with the reply, only when all that the call brought is committed. */
export async function answerManager(db: Database, call: DashapiCall): Promise<object> {
  const now = new Date();
  const name = call.client || "unnamed";
  const note = async (seen: Partial<Manager>): Promise<void> => {
    const update = { lastCallAt: now, ...seen };
    await db.manager.upsert({ where: { name }, create: { name, ...update }, update });
  };
  try {
    const reply = await answer(db, { ...call, client: name }, now);
    await note(call.method === "report_crash" || call.method === WORKDIR_METHOD ? { lastCrashAt: now } : {});
    return reply;
  } catch (error) {
    if (isRefusal(error)) await note({ lastError: error.message, lastErrorAt: now });
    throw error;
  }
}

export function listManagers(db: Database, { all = false } = {}): Promise<Manager[]> {
  return db.manager.findMany({ orderBy: { lastCallAt: "desc" }, take: all ? undefined : 100 });
}

/** The whole console output, with the programs that ran before the crash. */
export async function managerConsoleLog(db: Database, id: number): Promise<Buffer> {
  const crash = orNotFound(await db.managerCrash.findFirst({ where: { id, hasLog: true } }), `Console log ${id}`);
  return parseManagerCrash(await inflatePayload(crash.payload)).Log;
}
