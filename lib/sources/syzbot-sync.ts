import type { BugRecord, EvidenceRecord } from "./bug-record";
import type { SiteClient } from "./site-client";
import { type Checkpoints, type FetchedItem, itemRejection, type SyncStep } from "./sync-step";
import {
  absoluteLink,
  closureOf,
  kernelOfCrash,
  parseSyzbotBug,
  parseSyzbotList,
  parseSyzbotListEntry,
  SYZBOT_JSON_SOURCE,
  type SyzbotBug,
  type SyzbotListEntry,
  syzbotBugRecord,
} from "./syzbot-json";

export const SYZBOT_LISTS = ["open", "fixed", "invalid"] as const;
export type SyzbotList = (typeof SYZBOT_LISTS)[number];

export type SyzbotScope = { namespace: string; subsystem?: string; lists: SyzbotList[] };

/** The lists do not show a new reproducer or crash, so a bug that is still open is read again after this long. */
const REFRESH_MS = 24 * 3600_000;
const UNLISTED = "unlisted";

/** One bug's checkpoint, kept under its link. `listing` is how the lists showed it when it was read. */
type Visit = { title: string; listing: string; at: number; closed: boolean; hasFix: boolean; hasReport: boolean };
type Wanted = { entry: SyzbotListEntry; listing: string; last?: Visit };

function jsonLink(client: SiteClient, link: string): URL {
  const url = client.resolve(absoluteLink(link, client.address) ?? link);
  url.searchParams.set("json", "1");
  return url;
}

async function readLists(client: SiteClient, scope: SyzbotScope): Promise<[Map<string, Wanted>, FetchedItem[]]> {
  const listed = new Map<string, Wanted>();
  const rejections: FetchedItem[] = [];
  for (const list of SYZBOT_LISTS.filter((name) => scope.lists.includes(name))) {
    const url = jsonLink(client, `${encodeURIComponent(scope.namespace)}${list === "open" ? "" : `/${list}`}`);
    if (scope.subsystem) url.searchParams.set("label", `subsystems:${scope.subsystem}`);
    for (const [index, row] of parseSyzbotList((await client.getJson(url)).json).entries()) {
      try {
        const entry = parseSyzbotListEntry(row);
        const fixes = (entry["fix-commits"] ?? []).map(({ hash, title }) => hash ?? title);
        listed.set(entry.link, { entry, listing: [list, ...fixes].join("\n") });
      } catch (error) {
        rejections.push(itemRejection(`${url}, entry ${index + 1}`, error));
      }
    }
  }
  return [listed, rejections];
}

/** New and changed bugs come first, so a run that is cut short has done the part that matters most. */
function chooseBugs(listed: Map<string, Wanted>, checkpoints: Checkpoints, now: Date): Wanted[] {
  const bugs = new Map(listed);
  for (const [link, value] of checkpoints) {
    const last: Visit = JSON.parse(value);
    const current = listed.get(link);
    // A bug also leaves the open list when it gets a fix or is marked a duplicate; only its own page says which.
    if (current) bugs.set(link, { ...current, last });
    else if (!last.closed) bugs.set(link, { entry: { link, title: last.title }, listing: UNLISTED, last });
  }
  const all = [...bugs.values()];
  const stale = all.filter(
    ({ last, listing }) => last?.listing === listing && !last.closed && now.getTime() - last.at >= REFRESH_MS,
  );
  return [...all.filter(({ last, listing }) => last?.listing !== listing), ...stale];
}

/** A bug's page shows only its present state, so what syzbot took back shows as a difference from the last visit. */
function withdrawals(bug: SyzbotBug, last: Visit | undefined): ({ kind: "reopened" } | { kind: "unfix" })[] {
  return [
    ...(last?.closed && !closureOf(bug) ? [{ kind: "reopened" as const }] : []),
    ...(last?.hasFix && !bug["fix-commits"]?.length ? [{ kind: "unfix" as const }] : []),
  ];
}

async function fetchReport(client: SiteClient, bug: SyzbotBug): Promise<BugRecord["logs"]> {
  const crash = bug.crashes?.find((candidate) => candidate["crash-report-link"]);
  const url = absoluteLink(crash?.["crash-report-link"], client.address);
  if (!crash || !url) return [];
  const { bytes } = await client.get(url);
  return bytes.length > 0 ? [{ bytes, url, ...kernelOfCrash(crash, client.address) }] : [];
}

async function visitBug(
  client: SiteClient,
  { entry, listing, last }: Wanted,
  scope: SyzbotScope,
  now: Date,
): Promise<Omit<SyncStep, "progress">> {
  const { json, url } = await client.getJson(jsonLink(client, entry.link));
  const bug = parseSyzbotBug(json);
  const record = syzbotBugRecord(bug, client.address, entry);
  const origin = { source: SYZBOT_JSON_SOURCE, url: absoluteLink(entry.link, client.address) };
  const learned: EvidenceRecord[] = withdrawals(bug, last).map((claim) => ({ ...claim, ...origin, statedAt: now }));
  if (scope.subsystem && listing !== UNLISTED) {
    learned.push({ kind: "subsystems", subsystems: [scope.subsystem], ...origin });
  }
  record.evidence?.push(...learned);
  const items: FetchedItem[] = [{ kind: "bug", origin: url.href, source: SYZBOT_JSON_SOURCE, record }];
  try {
    if (!last?.hasReport) record.logs = await fetchReport(client, bug);
  } catch (error) {
    items.push(itemRejection(`The report of "${entry.title}"`, error));
  }
  const visit: Visit = {
    title: entry.title,
    listing,
    at: now.getTime(),
    closed: closureOf(bug) !== undefined,
    hasFix: Boolean(bug["fix-commits"]?.length),
    hasReport: Boolean(last?.hasReport || record.logs?.length),
  };
  return { items, checkpoints: { [entry.link]: JSON.stringify(visit) } };
}

/** One step per bug. A new bug costs two requests: its page and one crash report. */
export async function* syncSyzbot(
  client: SiteClient,
  scope: SyzbotScope,
  checkpoints: Checkpoints,
  now: Date,
): AsyncGenerator<SyncStep> {
  const [listed, rejections] = await readLists(client, scope);
  const bugs = chooseBugs(listed, checkpoints, now);
  yield { items: rejections, progress: { done: 0, total: bugs.length } };
  for (const [index, wanted] of bugs.entries()) {
    const step = await visitBug(client, wanted, scope, now).catch((error) => ({
      items: [itemRejection(wanted.entry.title, error)],
    }));
    yield { ...step, progress: { done: index + 1, total: bugs.length } };
  }
}
