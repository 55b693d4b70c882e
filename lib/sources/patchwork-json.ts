import { z } from "zod";
import { isRefusal, messageOf, Refusal } from "@/lib/errors";
import type { InputFile } from "@/lib/input/input-file";
import type { Rejection } from "@/lib/input/open-paths";
import { type MailMessage, PLACEHOLDER_HEADER, parseMessage, readMessageIds } from "@/lib/mail/message";
import type { PatchworkCheck, PatchworkStatus } from "@/lib/series/patchwork";
import { parseIsoDate } from "@/lib/text/dates";
import { storable } from "@/lib/text/decode";

/** What one object of Patchwork's REST API says. Its mail is rebuilt, so that it is stored like any other. */
export type PatchworkRecord = {
  mail: { message: MailMessage; bytes: Buffer }[];
  statuses: PatchworkStatus[];
  checks: PatchworkCheck[];
  /** How far the server's clock is ahead of UTC, if this object shows it. */
  zoneMs?: number;
};

/** What other objects of the same server have shown. `parentId` threads a comment that lacks its headers. */
export type PatchworkContext = { parentId?: string; zoneMs?: number };

const text = z.string().transform(storable);
const time = z.string().transform(parseIsoDate).pipe(z.date("not a date"));
const link = text.nullish().transform((url) => (url && /^https?:\/\//.test(url) ? url : null));
const messageId = z
  .string()
  .transform((value) => readMessageIds(value)[0])
  .pipe(z.string("not a Message-ID"));
const submitter = z.object({ name: text.nullish(), email: text });
const project = z.object({ list_id: text.nullish() }).nullish();

const mention = z.object({ msgid: messageId, date: time, name: text.nullish(), url: link, web_url: link });
const submission = mention.extend({
  subject: text.nullish(),
  submitter,
  project,
  headers: z
    .record(z.string(), z.union([text, z.array(text)]))
    .nullish()
    .catch(null),
  content: text.nullish(),
  diff: text.nullish(),
  state: text.nullish(),
  delegate: z.object({ email: z.string().optional() }).nullish(),
  commit_ref: text.nullish(),
});
const series = z.object({ submitter, project, cover_letter: mention.nullish(), patches: z.array(mention) });
const check = z.object({
  url: link,
  date: time,
  state: z.enum(["pending", "success", "warning", "fail"]),
  user: z.object({ username: text }).nullish().catch(null),
  context: text,
  description: text.nullish(),
  target_url: link,
});
const event = z.object({
  date: time,
  payload: z.object({ patch: mention.optional(), current_state: text.nullish(), check: check.optional() }),
});

type Submission = z.infer<typeof submission>;

const KEPT_HEADERS = /^(?:from|x-original-from|reply-to|to|cc|subject|date|in-reply-to|references|list-id)$/;
const ZONE_STEP_MS = 15 * 60_000;
const WIDEST_ZONE_MS = 14 * 3_600_000;
const NOTHING: PatchworkRecord = { mail: [], statuses: [], checks: [] };

function parsed<Schema extends z.ZodType>(schema: Schema, kind: string, value: unknown): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new Refusal("invalid_input", `This Patchwork ${kind} has a bad "${issue?.path.join(".")}": ${issue?.message}.`);
}

function patchKey(apiUrl: string | null): string | null {
  const [, host, id] = /^https?:\/\/([^/]+).*\/patches\/(\d+)\//.exec(apiUrl ?? "") ?? [];
  return id ? `${host}/${id}` : null;
}

async function rebuildMail(item: Submission, parentId?: string): Promise<PatchworkRecord["mail"][number]> {
  // Patchwork drops the word PATCH from a prefix, and then drops a prefix that is left empty.
  const name = item.name?.startsWith("[") ? item.name.replace("[", "[PATCH ") : `[PATCH] ${item.name ?? ""}`;
  const headers = new Map([
    ["from", `"${(item.submitter.name ?? "").replace(/["\\]/g, "")}" <${item.submitter.email}>`],
    ["subject", item.subject ?? name],
    ["date", item.date.toUTCString()],
    ["in-reply-to", parentId ? `<${parentId}>` : ""],
    ["list-id", item.project?.list_id ?? ""],
    ...Object.entries(item.headers ?? {})
      .map(([key, value]): [string, string] => [key.toLowerCase(), [value].flat().join(", ")])
      .filter(([key]) => KEPT_HEADERS.test(key)),
    ["message-id", `<${item.msgid}>`],
    ["content-type", "text/plain; charset=utf-8"],
    // Lists and series name a message without giving its text.
    [PLACEHOLDER_HEADER, item.content === undefined && item.diff === undefined ? "yes" : ""],
  ]);
  const head = [...headers].flatMap(([key, value]) => (value ? [`${key}: ${value.replace(/\s+/g, " ")}\n`] : []));
  const bytes = Buffer.from(`${head.join("")}\n${item.content ?? ""}\n${item.diff ? `\n${item.diff}` : ""}`);
  return { message: await parseMessage(bytes), bytes };
}

function statusOf(patch: z.infer<typeof mention>, state: string): PatchworkStatus {
  const where = { messageId: patch.msgid, patchKey: patchKey(patch.url), webUrl: patch.web_url };
  return { ...where, state: state.toLowerCase().replaceAll(" ", "-"), commit: null, statedAt: null };
}

function checksOf(item: z.infer<typeof check>, patchUrl: string | null): PatchworkCheck[] {
  const key = patchKey(patchUrl);
  if (!key) throw new Refusal("invalid_input", 'This Patchwork check has no "url" that names its patch.');
  const said = {
    sender: item.user?.username.slice(0, 200) ?? "",
    context: item.context.slice(0, 200),
    state: item.state,
    description: item.description ?? "",
  };
  return [{ ...said, patchKey: key, targetUrl: item.target_url, checkedAt: item.date }];
}

/** Patchwork writes its own local time with no zone. A mail's Date header names the same moment with one. */
function zoneOf({ date, headers }: Submission): number | undefined {
  const [, header] = Object.entries(headers ?? {}).find(([name]) => name.toLowerCase() === "date") ?? [];
  const zoneMs = Math.round((+date - Date.parse(String(header))) / 1000) * 1000;
  return Math.abs(zoneMs) <= WIDEST_ZONE_MS && zoneMs % ZONE_STEP_MS === 0 ? zoneMs : undefined;
}

/** Reads a series, cover, patch, comment, check or event. */
export async function readPatchworkObject(
  value: unknown,
  { parentId, zoneMs = 0 }: PatchworkContext = {},
): Promise<PatchworkRecord> {
  const inUtc = <Item extends { date: Date }>(item: Item): Item => ({ ...item, date: new Date(+item.date - zoneMs) });
  const has = (key: string): boolean => typeof value === "object" && value !== null && key in value;
  if (has("msgid")) {
    const item = parsed(submission, "message", value);
    const statuses = item.state
      ? [
          {
            ...statusOf(item, item.state),
            commit: item.commit_ref ?? null,
            delegate: item.delegate?.email?.toLowerCase(),
          },
        ]
      : [];
    return { ...NOTHING, mail: [await rebuildMail(inUtc(item), parentId)], statuses, zoneMs: zoneOf(item) };
  }
  if (has("patches")) {
    const { cover_letter, patches, ...sender } = parsed(series, "series", value);
    const [root, ...rest] = cover_letter ? [cover_letter, ...patches] : patches;
    const mail = root ? [rebuildMail({ ...sender, ...inUtc(root) })] : [];
    mail.push(...rest.map((patch) => rebuildMail({ ...sender, ...inUtc(patch) }, root?.msgid)));
    return { ...NOTHING, mail: await Promise.all(mail) };
  }
  if (has("context")) {
    const item = parsed(check, "check", value);
    return { ...NOTHING, checks: checksOf(inUtc(item), item.url) };
  }
  if (!has("payload"))
    throw new Refusal("invalid_input", "This is not a Patchwork series, patch, comment, check or event.");
  const { date, payload } = inUtc(parsed(event, "event", value));
  if (!payload.patch) return NOTHING;
  if (payload.check) return { ...NOTHING, checks: checksOf(inUtc(payload.check), payload.patch.url) };
  const statuses = payload.current_state ? [{ ...statusOf(payload.patch, payload.current_state), statedAt: date }] : [];
  return { ...NOTHING, statuses };
}

export function isPatchworkJson(file: InputFile): boolean {
  const head = file.headText;
  const ownKey = /(?<!\\)"(?:msgid|received_all|target_url)"\s*:|"category"\s*:\s*"(?:patch|cover|series|check)-/;
  return /^\s*(?:\[\s*)?\{/.test(head) && ownKey.test(head);
}

function readDocuments(json: string): unknown[] {
  try {
    return [JSON.parse(json)].flat();
  } catch (error) {
    const lines = json.split("\n").filter((line) => line.trim());
    // One object or page a line, as `jq -c` and repeated `curl` calls write.
    if (lines.length > 1 && lines.every((line) => /^[[{].*[\]}]\s*$/.test(line))) return lines.flatMap(readDocuments);
    throw new Refusal(
      "invalid_input",
      `The Patchwork JSON is broken or cut off: ${messageOf(error).replace(/\s+/g, " ")}.`,
    );
  }
}

/** A file holding one object, an array of them, or one of either on each line. */
export async function* readPatchworkJson(file: InputFile): AsyncGenerator<PatchworkRecord | { rejection: Rejection }> {
  const values = readDocuments(await file.text());
  let zoneMs: number | undefined;
  for (const [index, value] of values.entries()) {
    try {
      const record = await readPatchworkObject(value, { zoneMs });
      zoneMs = record.zoneMs ?? zoneMs;
      yield record;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const place = values.length > 1 ? `Item ${index + 1}: ` : "";
      yield { rejection: { file: file.name, reason: place + error.message } };
    }
  }
}
