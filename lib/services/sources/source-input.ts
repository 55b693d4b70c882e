import { isAbsolute, resolve } from "node:path";
import { z } from "zod";
import { Refusal } from "@/lib/errors";
import { visibilityField } from "@/lib/services/access/circles";
import { dateField, listField, subsystemField } from "@/lib/services/fields";
import { LORE, locateThread } from "@/lib/sources/lore-thread";
import { requireManagerFolder } from "@/lib/sources/manager-workdir";
import { findEpochs } from "@/lib/sources/public-inbox";
import { parseSiteAddress } from "@/lib/sources/site-client";
import { PUBLIC_PATCHWORK, SOURCE_KINDS, type SourceConfig, type SourceKind } from "@/lib/sources/source-config";
import { PUBLIC_DASHBOARD } from "@/lib/sources/syzbot-json";
import { SYZBOT_LISTS } from "@/lib/sources/syzbot-sync";
import { formatDay } from "@/lib/text/dates";

const PATCHWORK_DAYS = 30;

const textField = z.string().trim().min(1).max(1000);
export const shortNameField = z
  .string()
  .trim()
  .regex(/^\w[\w.+-]{0,99}$/, "must be the short name that the site has in its URLs");
export const syzbotListsField = listField(z.enum(SYZBOT_LISTS, "must be open, fixed or invalid")).refine(
  (lists) => lists.length > 0,
  "must name at least one of open, fixed and invalid",
);
export const intervalField = z.coerce
  .number("must be a number of minutes")
  .int("must be a whole number of minutes")
  .refine((minutes) => minutes === 0 || (minutes >= 5 && minutes <= 44_640), "must be 0, or from 5 to 44640 minutes")
  .describe("Minutes from the end of one run to the next; 0 runs it only on request.");

export const sourceInputSchema = z.object({
  kind: z.enum(SOURCE_KINDS),
  address: textField.optional().describe("syzbot, lore, patchwork: the site. By default, the public one."),
  namespace: shortNameField.optional().describe("syzbot: by default, upstream."),
  subsystem: subsystemField.optional().describe("syzbot: by default, all."),
  lists: syzbotListsField.optional().describe("syzbot: by default, open and fixed."),
  thread: textField.optional().describe("lore: a Message-ID, or the URL of a message."),
  project: shortNameField.optional().describe("patchwork: the project's name in its URL."),
  path: textField.optional().describe("public-inbox, workdir: an absolute path on the server."),
  since: dateField
    .optional()
    .describe(`public-inbox: by default, all. patchwork: by default, ${PATCHWORK_DAYS} days ago.`),
  intervalMinutes: intervalField.optional(),
  visibility: visibilityField.optional().describe("Of what it brings from now on. By default, team."),
});

export type SourceInput = z.output<typeof sourceInputSchema>;

const FIELDS_OF: Record<SourceKind, (keyof SourceInput)[]> = {
  syzbot: ["address", "namespace", "subsystem", "lists"],
  "public-inbox": ["path", "since"],
  lore: ["address", "thread"],
  patchwork: ["address", "project", "since"],
  workdir: ["path"],
};

function required(input: SourceInput, field: "thread" | "project" | "path"): string {
  const value = input[field];
  if (!value) throw new Refusal("invalid_input", `A ${input.kind} source needs a ${field}.`);
  if (field !== "path") return value;
  if (!isAbsolute(value)) throw new Refusal("invalid_input", "The path must be absolute, such as /srv/lore/netdev.");
  return resolve(value);
}

/** Fills in the defaults and checks all that can be checked without the network. */
export async function configFromInput(input: SourceInput): Promise<SourceConfig> {
  const { kind, intervalMinutes: _interval, visibility: _visibility, ...given } = input;
  const stray = Object.entries(given).find(([field, value]) => value && !FIELDS_OF[kind].some((own) => own === field));
  if (stray) throw new Refusal("invalid_input", `A ${kind} source takes no ${stray[0]}.`);
  const address = (fallback: string): string => parseSiteAddress(input.address ?? fallback).href;
  const since = input.since && formatDay(input.since);
  switch (kind) {
    case "syzbot": {
      const { namespace = "upstream", subsystem, lists = ["open", "fixed"] } = input;
      return { kind, address: address(PUBLIC_DASHBOARD), namespace, subsystem, lists };
    }
    case "public-inbox":
      findEpochs(required(input, "path"));
      return { kind, path: required(input, "path"), since };
    case "lore": {
      // An address that was given is the only one contacted, whatever site the thread's URL names.
      const { inbox, messageId } = locateThread(required(input, "thread"), address(LORE));
      return { kind, address: address(inbox), messageId };
    }
    case "patchwork": {
      const monthAgo = formatDay(new Date(Date.now() - PATCHWORK_DAYS * 24 * 3600_000));
      return {
        kind,
        address: address(PUBLIC_PATCHWORK),
        project: required(input, "project"),
        since: since ?? monthAgo,
      };
    }
    case "workdir":
      await requireManagerFolder(required(input, "path"));
      return { kind, path: required(input, "path") };
  }
}
