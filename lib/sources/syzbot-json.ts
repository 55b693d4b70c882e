import { createHash } from "node:crypto";
import { z } from "zod";
import { parseIsoDate } from "@/lib/text/dates";
import { storable } from "@/lib/text/decode";
import type { BugRecord, Claim, CommitRef, EvidenceRecord, LogRecord, ReproducerRecord } from "./bug-record";
import { checkShape } from "./check-shape";

/** Links in a saved file are relative, and nearly always to the public dashboard. They are stored, never fetched. */
export const PUBLIC_DASHBOARD = "https://syzkaller.appspot.com/";

export const SYZBOT_JSON_SOURCE = "syzbot-json";

const text = z
  .string()
  .nullish()
  .transform((value) => storable(value ?? "").trim() || undefined);

/** Go writes a time that was never set as the year 1. */
const time = text.transform((value, context) => {
  if (!value || value.startsWith("0001-")) return undefined;
  const date = parseIsoDate(value);
  if (!date) context.addIssue("expected a time such as 2026-03-14T09:26:00Z");
  return date ?? z.NEVER;
});

const version = z.literal(1, "only version 1 of syzbot's JSON is known");
const commitHash = text.refine((hash) => /^(?:[0-9a-f]{7,64})?$/i.test(hash ?? ""), "expected a commit hash");
const commitSchema = z.object({ title: text, hash: commitHash, link: text, date: time });

const crashSchema = z.object({
  title: text,
  "syz-reproducer": text,
  "c-reproducer": text,
  "repro-opts": text,
  "kernel-config": text,
  "kernel-source-git": text,
  "kernel-source-commit": text,
  "crash-report-link": text,
});

const bugSchema = z.object({
  version,
  title: z.string().trim().min(1),
  id: z
    .string()
    .regex(/^[0-9a-f]{40}$/, "expected 40 hex digits")
    .optional(),
  status: text,
  "first-crash": time,
  "last-crash": time,
  "fix-time": time,
  "close-time": time,
  "fix-commits": z.array(commitSchema).nullish(),
  "cause-commit": commitSchema.nullish(),
  crashes: z.array(crashSchema).nullish(),
});

const listSchema = z.object({ version, Bugs: z.array(z.unknown()).nullable() });
const entrySchema = z.object({
  title: z.string().trim().min(1),
  link: z.string().regex(/[?&;](?:ext)?id=[0-9a-f]{20,40}\b/, "expected a link to a bug"),
  "fix-commits": z.array(commitSchema).nullish(),
});

export type SyzbotBug = z.infer<typeof bugSchema>;
export type SyzbotCrash = z.infer<typeof crashSchema>;
export type SyzbotListEntry = z.infer<typeof entrySchema>;
type SyzbotCommit = z.infer<typeof commitSchema>;
type Closure = Extract<Claim, { kind: "closed" }>;

const FILE_NAMES = new Map([
  ["ReproSyz", "repro.syz"],
  ["ReproC", "repro.c"],
  ["KernelConfig", ".config"],
]);

const CLOSED_STATUSES: [RegExp, Closure["reason"]][] = [
  [/^fixed\b/, "fixed"],
  [/^closed as dup\b/, "duplicate"],
  [/^closed as invalid\b/, "invalid"],
  [/^auto-(?:obsoleted|closed)\b/, "obsolete"],
];

/** Tells a bug or a bug list from the start of a file. */
export function looksLikeSyzbotJson(head: string): boolean {
  if (!/^\s*(?:\[\s*)?\{/.test(head) || !/"version"\s*:\s*\d/.test(head)) return false;
  return /"(?:Bugs|crashes|first-crash|fix-commits|cause-commit)"\s*:|"id"\s*:\s*"[0-9a-f]{40}"/.test(head);
}

export function isSyzbotList(value: unknown): boolean {
  return typeof value === "object" && value !== null && "Bugs" in value;
}

export function parseSyzbotBug(value: unknown): SyzbotBug {
  return checkShape(bugSchema, value, "a syzbot bug");
}

/** The entries are left unchecked, so that one bad entry does not cost the rest. */
export function parseSyzbotList(value: unknown): unknown[] {
  return checkShape(listSchema, value, "a list of syzbot bugs").Bugs ?? [];
}

export function parseSyzbotListEntry(value: unknown): SyzbotListEntry {
  return checkShape(entrySchema, value, "an entry of a syzbot bug list");
}

/** syzbot escapes its links for HTML even in JSON. Anything but a web link is dropped. */
export function absoluteLink(link: string | undefined, dashboard: string | URL): string | undefined {
  const url = link ? URL.parse(link.replace(/&(?:amp|#38);/g, "&"), dashboard) : null;
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}

/** Mail knows a bug by its extid, which is a hash of its id and the name of the stage that it is reported in. */
function extidIn(stage: string, id: string): string {
  return createHash("sha1").update(`${id}-${stage}`).digest("hex").slice(0, 20);
}

function idsOf(id: string): string[] {
  return [extidIn("upstream", id), id, extidIn("moderation", id)];
}

function idsInLink(link: string): string[] {
  const [, isExternal, id = ""] = /[?&;](ext)?id=([0-9a-f]{20,40})/.exec(link) ?? [];
  return isExternal ? syzbotExtids(id) : idsOf(id);
}

/** The oldest bugs have the whole hash as their extid; its first 20 digits join them to their JSON. */
export function syzbotExtids(extid: string): string[] {
  return [...new Set([extid, extid.slice(0, 20)])];
}

/** `current` is the extid that syzbot is known to take commands for. */
export function syzbotOutsideIds(ids: string[], current?: string): NonNullable<BugRecord["outsideIds"]> {
  return [...new Set(ids)].map((id) => ({ source: "syzbot", id, ...(id === current && { isCurrent: true }) }));
}

export function closureOf(bug: SyzbotBug): Closure | undefined {
  const reason = CLOSED_STATUSES.find(([pattern]) => pattern.test(bug.status?.toLowerCase() ?? ""))?.[1];
  return reason && { kind: "closed", reason };
}

function statusTime(status: string | undefined): Date | undefined {
  const [, day, clock] = / on (\d{4}\/\d\d\/\d\d) (\d\d:\d\d)/.exec(status ?? "") ?? [];
  const date = new Date(`${day?.replaceAll("/", "-")}T${clock}Z`);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

function commitRef({ hash, title, date }: SyzbotCommit): CommitRef {
  return { hash, title, date };
}

function fixEvidence(commits: SyzbotCommit[] | null | undefined, url?: string, statedAt?: Date): EvidenceRecord[] {
  return (commits ?? [])
    .filter(({ hash, title }) => hash || title)
    .map((commit) => ({
      kind: "fix",
      basis: "dashboard",
      commit: commitRef(commit),
      source: SYZBOT_JSON_SOURCE,
      url,
      statedAt,
    }));
}

/** `kernel-source-git` is a link to the commit's page, not the repository's address. */
function repositoryOf(commitLink: string | undefined): string | undefined {
  return commitLink?.replace(/\/(?:(?:log|commit)\/\?id=|commits?\/|\+\/)[^/]*\/?$/, "");
}

/** Mail links the same text under a file name. Using that form too makes the two one reproducer. */
function fileLink(link: string | undefined, dashboard: string | URL): string | undefined {
  return absoluteLink(link, dashboard)?.replace(/\/text\?tag=(\w+)&(?=x=\w+$)/, (whole, tag) =>
    FILE_NAMES.has(tag) ? `/x/${FILE_NAMES.get(tag)}?` : whole,
  );
}

export function kernelOfCrash(
  crash: SyzbotCrash,
  dashboard: string | URL,
): Pick<LogRecord, "kernelRepository" | "kernelCommit" | "configUrl"> {
  return {
    kernelRepository: repositoryOf(crash["kernel-source-git"]),
    kernelCommit: crash["kernel-source-commit"],
    configUrl: fileLink(crash["kernel-config"], dashboard),
  };
}

function reproducersOf(crash: SyzbotCrash, dashboard: string | URL): ReproducerRecord[] {
  return (["syz", "c"] as const).flatMap((language) => {
    const url = fileLink(crash[`${language}-reproducer`], dashboard);
    if (!url) return [];
    return {
      language,
      url,
      options: language === "syz" ? crash["repro-opts"] : undefined,
      ...kernelOfCrash(crash, dashboard),
    };
  });
}

/** `entry` is the list row that led to the bug, if any: its title is sure to carry the " (2)". */
export function syzbotBugRecord(bug: SyzbotBug, dashboard: string | URL, entry?: SyzbotListEntry): BugRecord {
  const stage = /^(upstream|moderation): reported/.exec(bug.status ?? "")?.[1];
  const inStage = stage && bug.id ? [extidIn(stage, bug.id)] : [];
  const ids = [...inStage, ...(entry ? idsInLink(entry.link) : []), ...(bug.id ? idsOf(bug.id) : [])];
  const url = absoluteLink(bug.id ? `bug?id=${bug.id}` : entry?.link, dashboard);
  const crashes = bug.crashes ?? [];
  const evidence = fixEvidence(bug["fix-commits"], url, bug["fix-time"]);
  const cause = bug["cause-commit"];
  if (cause?.hash || cause?.title) {
    evidence.push({ kind: "cause", basis: "bisection", commit: commitRef(cause), source: SYZBOT_JSON_SOURCE, url });
  }
  const closure = closureOf(bug);
  if (closure)
    evidence.push({
      ...closure,
      source: SYZBOT_JSON_SOURCE,
      url,
      statedAt: bug["close-time"] ?? statusTime(bug.status),
    });
  const title = entry?.title ?? bug.title;
  const baseTitle = title.replace(/ \(\d+\)$/, "");
  return {
    outsideIds: syzbotOutsideIds(ids, stage === "upstream" ? inStage[0] : undefined),
    title,
    titleIsProvisional: !entry && ids.length > 0 && title === baseTitle,
    altTitles: [...new Set(crashes.flatMap((crash) => (crash.title && crash.title !== baseTitle ? crash.title : [])))],
    firstSeenAt: bug["first-crash"],
    lastSeenAt: bug["last-crash"],
    evidence,
    reproducers: crashes.flatMap((crash) => reproducersOf(crash, dashboard)),
  };
}

export function syzbotListEntryRecord(entry: SyzbotListEntry, dashboard: string | URL): BugRecord {
  return {
    outsideIds: syzbotOutsideIds(idsInLink(entry.link)),
    title: entry.title,
    evidence: fixEvidence(entry["fix-commits"], absoluteLink(entry.link, dashboard)),
  };
}
