import { hash as digest } from "node:crypto";
import { earliest } from "@/lib/collections";
import { parseCrashes } from "@/lib/crash/parse";
import { isRefusal, Refusal } from "@/lib/errors";
import { commitKeysOf } from "@/lib/identity/commit";
import { titleKeys } from "@/lib/identity/match-keys";
import { cleanTitle, readTitle, type TitleClaim } from "@/lib/identity/title";
import { describedCrash } from "@/lib/reports/described";
import type { Preparation } from "@/lib/services/preparer";
import type { BugRecord, EvidenceRecord, LogRecord, ReproducerRecord } from "@/lib/sources/bug-record";
import { decodeText, storableJson } from "@/lib/text/decode";
import { type LogHashes, logHashes } from "./log-hash";
import { type ParsedColumns, parsedColumns } from "./parsed-columns";

// Everything that takes time but no database: parsing and hashing. It runs before the transaction opens.

export type PrepareOptions = { noiseFrames: string[]; keepUnrecognised: boolean; onUnread?: (count: number) => void };

export type PreparedReport = LogHashes & {
  log: LogRecord;
  position: number;
  statedTitles: string[];
  parsed: Omit<ParsedColumns, "text" | "crash">;
  /** Already as they are sent, so that a batch holds two buffers for a report and not hundreds of objects. */
  text: Uint8Array;
  crash: Uint8Array | null;
};

/** What one record says about one bug. A bare log gives one entry for each crash in it. */
export type Entry = {
  outsideIds: { source: string; id: string; isCurrent?: boolean }[];
  title: TitleClaim;
  altTitles: string[];
  matchKeys: string[];
  firstSeenAt: Date | null;
  lastSeenAt: Date | null;
  reports: PreparedReport[];
  evidence: ({ contentHash: string } & Record<string, unknown>)[];
  reproducers: (ReproducerRecord & { contentHash: string })[];
  links: string[];
  /** The Message-ID of the mail that it was read from. */
  mailId?: string;
};

const sha256 = (content: string | Uint8Array): string => digest("sha256", content);

export function evidenceRow(record: EvidenceRecord): Entry["evidence"][number] {
  const commit = "commit" in record ? record.commit : {};
  const mention = {
    commitHash: commit.hash?.toLowerCase() ?? null,
    commitTitle: commit.title ? cleanTitle(commit.title) : null,
  };
  const statement = {
    kind: record.kind,
    basis: "basis" in record ? record.basis : record.kind === "closed" ? record.reason : null,
    ...mention,
    commitDate: commit.date ?? null,
    dupTitle: record.kind === "dup" ? cleanTitle(record.title) : null,
    subsystems: record.kind === "subsystems" ? record.subsystems : [],
    statedAt: record.statedAt ?? null,
    author: record.author ?? null,
  };
  // Stored hashes depend on these fields and their order. The route that it came by is left out on purpose.
  const contentHash = sha256(JSON.stringify(Object.values(statement)));
  return {
    ...statement,
    contentHash,
    commitKeys: commitKeysOf(mention),
    source: record.source,
    url: record.url ?? null,
  };
}

function reportsOf(
  log: LogRecord,
  statedTitles: string[],
  isOneBug: boolean,
  options: PrepareOptions,
): PreparedReport[] {
  const text = decodeText(log.bytes);
  const onUnread = isOneBug ? undefined : options.onUnread;
  const crashes = log.isDescription
    ? [describedCrash(text)]
    : parseCrashes(text, { noiseFrames: options.noiseFrames, onUnread });
  if (crashes.length === 0 && !isOneBug && !options.keepUnrecognised) {
    throw new Refusal(
      "invalid_input",
      "No kernel crash was found in it. Include the first line, such as BUG: or WARNING:, and the call trace.",
    );
  }
  const hashes = logHashes(log.bytes);
  const kept = isOneBug || crashes.length === 0 ? [crashes[0]] : crashes;
  return kept.map((found, position) => {
    const { text: ownText, crash, ...parsed } = parsedColumns(found, text, statedTitles);
    const encoded = { text: Buffer.from(ownText), crash: crash && Buffer.from(storableJson(crash)) };
    return { log, ...hashes, position, statedTitles, parsed, ...encoded };
  });
}

export function prepareRecord(record: BugRecord, options: PrepareOptions): Entry[] {
  const outsideIds = record.outsideIds ?? [];
  const stated = record.title?.trim() ? readTitle(record.title) : undefined;
  const altTitles = (record.altTitles ?? []).map(cleanTitle);
  const isOneBug = outsideIds.length > 0 || stated !== undefined;
  const statedTitles = stated && !record.titleIsProvisional ? [stated.baseTitle, ...altTitles] : [];
  const reports = (record.logs ?? []).flatMap((log) => reportsOf(log, statedTitles, isOneBug, options));

  return (isOneBug ? [reports] : reports.map((report) => [report])).map((ownReports, index) => {
    const first = ownReports[0]?.parsed;
    const title = stated ?? readTitle(first?.title ?? `Untitled bug ${outsideIds[0]?.id}`);
    // What is said about a log with several crashes is said about the first, which caused the rest.
    const { evidence = [], reproducers = [] } = index === 0 ? record : {};
    return {
      outsideIds,
      title: { ...title, titleIsProvisional: !stated || record.titleIsProvisional === true },
      altTitles,
      matchKeys: first?.matchKeys ?? titleKeys([title.baseTitle, ...altTitles]),
      firstSeenAt: earliest([record.firstSeenAt, ...ownReports.map((report) => report.log.date)]),
      lastSeenAt: record.lastSeenAt ?? null,
      reports: ownReports,
      links: record.links ?? [],
      evidence: evidence.map(evidenceRow),
      reproducers: reproducers.map((reproducer) => ({
        ...reproducer,
        contentHash: sha256(JSON.stringify([reproducer.language, reproducer.url ?? reproducer.text])),
      })),
    };
  });
}

export type RecordWork = { record: BugRecord; options: PrepareOptions };

/** `unread` counts the crashes past a log's limit. */
export type Prepared = { entries: Entry[]; unread: number } | { reason: string };

/** With a refusal as plain data, which can pass between threads. */
export function tryToPrepare({ record, options }: RecordWork): Prepared {
  try {
    let unread = 0;
    const onUnread = (count: number): void => {
      unread += count;
    };
    return { entries: prepareRecord(record, { ...options, onUnread }), unread };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { reason: error.message };
  }
}

export const RECORD_PREPARATION: Preparation<RecordWork, Prepared> = {
  worker: "prepare",
  prepare: tryToPrepare,
  bytesOf: ({ record }) => (record.logs ?? []).reduce((sum, log) => sum + log.bytes.length, 0),
};
