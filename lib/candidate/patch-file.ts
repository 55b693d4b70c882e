import { syzbotUrl } from "@/lib/identity/outside-urls";
import type { MailAddress } from "@/lib/mail/address";
import { draftAsEml, oneLine } from "@/lib/mail/compose";
import { wrapProse } from "@/lib/mail/wrap";
import { readTrailers, type Trailer } from "@/lib/series/trailers";
import { fixingPatches } from "./fixing-patches";

export type PatchToSend = { title: string; author: MailAddress; date: Date; commitMessage: string; diffText: string };

export type KnownFacts = {
  /** The extids of the syzbot bugs that it is meant to fix. */
  syzbotIds: string[];
  cause: { hash: string; title: string; bisected?: boolean } | null;
  /** True only when a model's part in it was disclosed or recorded. */
  assisted: boolean;
};

/** `git am` needs an author. This one is plainly nobody, so that whoever sends the patch on must put in their own. */
export const UNNAMED_AUTHOR: MailAddress = { name: "Oopsdesk draft", address: "draft@oopsdesk.invalid" };

const BISECTION_NOTE = "The Fixes tag comes from a bisection, which is often wrong. Check it.\n";
/** Lines that git takes for the end of the message, the start of another mail, or a header. */
const GIT_MARKER = /^(?:---(?:\s|$)|diff -|Index: |From .*\d\d:\d\d)/;

export function syzbotAddress(extid: string): string {
  return `syzbot+${extid}@syzkaller.appspotmail.com`;
}

/** A model's prose as a commit message. A model can vouch for nobody, so its trailers and syzbot commands go. */
export function asCommitMessage(prose: string): string {
  const speaksForOthers = (line: string): boolean => {
    const bare = line.replace(/^[\s>*_`-]+/, "");
    return readTrailers(bare).length > 0 || /^(?:#\s*syz\b|(?:From|Subject|Date):)/i.test(bare);
  };
  return prose
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .split("\n")
    .filter((line) => !speaksForOthers(line))
    .flatMap((line) => wrapProse(line.trimEnd()).split("\n"))
    .filter((line) => !speaksForOthers(line))
    .map((line) => (GIT_MARKER.test(line) ? ` ${line}` : line))
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+|\n+$/g, "");
}

function missingTrailers(message: string, { syzbotIds, cause, assisted }: KnownFacts): Trailer[] {
  const present = readTrailers(message);
  const has = (name: RegExp, text = ""): boolean =>
    present.some((one) => name.test(one.name) && one.value.includes(text));
  const trailers: Trailer[] = [];
  if (cause && !has(/^Fixes$/))
    trailers.push({ name: "Fixes", value: `${cause.hash.slice(0, 12)} ("${cause.title}")` });
  for (const id of syzbotIds) {
    if (!has(/^Reported-/, id)) trailers.push({ name: "Reported-by", value: syzbotAddress(id) });
    if (!has(/^(Closes|Link)$/, id))
      trailers.push({ name: "Closes", value: syzbotUrl({ source: "syzbot", id }) ?? "" });
  }
  // The kernel's coding-assistants.rst asks for this form, which names no model.
  if (assisted && !has(/^Assisted-by$/)) trailers.push({ name: "Assisted-by", value: "LLM" });
  return trailers;
}

/** Adds what is known and missing, above the author's own sign-off. It never adds a Signed-off-by. */
export function withTrailers(message: string, facts: KnownFacts): string {
  const added = missingTrailers(message, facts).map(({ name, value }) => `${name}: ${oneLine(value)}`);
  const lines = message.trimEnd() ? message.trimEnd().split("\n") : [];
  if (added.length === 0) return lines.join("\n");
  const lastParagraph = lines.lastIndexOf("") + 1;
  const signOff = lines.findIndex(
    (line, index) => index >= lastParagraph && /^(Signed-off|Co-developed)-by:/i.test(line),
  );
  if (signOff >= 0) return lines.toSpliced(signOff, 0, ...added).join("\n");
  const needsGap = lines.length > 0 && readTrailers(lines.at(-1) ?? "").length === 0;
  return [...lines, ...(needsGap ? [""] : []), ...added].join("\n");
}

function asMail(patch: PatchToSend, prefix: string, notes: string[]): string {
  const author = /^[^\s<>@]+@[^\s<>@]+$/.test(patch.author.address) ? patch.author : UNNAMED_AUTHOR;
  const headers = draftAsEml({ to: [author], cc: [], subject: `[${prefix}] ${patch.title}`, body: "" })
    .split("\r\nMIME-Version")[0]
    ?.replace(/^To:/, "From:")
    .replaceAll("\r\n", "\n");
  return [
    `From ${"0".repeat(40)} Mon Sep 17 00:00:00 2001`,
    headers,
    `Date: ${patch.date.toUTCString().replace("GMT", "+0000")}`,
    "MIME-Version: 1.0",
    "Content-Type: text/plain; charset=UTF-8",
    "Content-Transfer-Encoding: 8bit",
    "",
    ...patch.commitMessage.split("\n").map((line) => (GIT_MARKER.test(line) ? ` ${line}` : line)),
    "---",
    ...notes,
    patch.diffText,
  ].join("\n");
}

/** A mailbox that `git am` takes. In a series the trailers go on the patch that already names a bug, else on the last. */
export function formatPatchFile(patches: PatchToSend[], facts: KnownFacts): string {
  const fixing = fixingPatches(patches, facts.syzbotIds).at(-1);
  const disclosed = patches.some(({ commitMessage }) => /^Assisted-by:/im.test(commitMessage));
  const assisted = facts.assisted && !disclosed;
  return patches
    .map((patch, index) => {
      const own = patch === fixing ? { ...facts, assisted } : { syzbotIds: [], cause: null, assisted };
      const prefix = patches.length > 1 ? `PATCH ${index + 1}/${patches.length}` : "PATCH";
      const notes = own.cause?.bisected && !/^Fixes:/im.test(patch.commitMessage) ? [BISECTION_NOTE] : [];
      return asMail({ ...patch, commitMessage: withTrailers(patch.commitMessage, own) }, prefix, notes);
    })
    .join("\n");
}
