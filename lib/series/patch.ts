import { type MailAddress, readAddress } from "@/lib/mail/address";
import type { MailMessage } from "@/lib/mail/message";
import { type FileDiff, locateDiff } from "./diff";
import { hashDiff } from "./diff-hash";
import { parseSubject } from "./subject";
import { readTrailers, type Trailer } from "./trailers";

export type Patch = {
  messageId: string;
  /** Its place in the posting, from 1. */
  index: number;
  /** The subject without its prefixes. */
  title: string;
  /** Who wrote it, which an in-body "From:" may tell apart from who sent it. */
  author: MailAddress;
  /** What `git am` would commit below the title, trailers included. */
  commitMessage: string;
  /** What stands between "---" and the diff: the change log and the diffstat. */
  notes: string;
  trailers: Trailer[];
  diffText: string;
  files: FileDiff[];
  diffHash: string;
  insertions: number;
  deletions: number;
};

type PatchMail = Pick<MailMessage, "messageId" | "subject" | "from" | "body" | "attachments">;

/** The body, followed by an attached patch if the body holds none. */
function patchLines({ body, attachments }: PatchMail): string[] {
  const holdsDiff = (text: string): boolean => locateDiff(text.split("\n")).files.length > 0;
  const attached = attachments.length > 0 && !holdsDiff(body) && attachments.find(({ text }) => holdsDiff(text));
  if (!attached) return body.replace(/\n$/, "").split("\n");
  const isFormatPatch = /^From [0-9a-f]{40} /.test(attached.text);
  const text = isFormatPatch ? attached.text.slice(attached.text.indexOf("\n\n") + 2) : `${body}\n${attached.text}`;
  return text.replace(/\n$/, "").split("\n");
}

/** Splits a mail as `git am` does. A mail without a diff gives no files. */
export function readPatch(mail: PatchMail): Patch {
  const lines = patchLines(mail);
  const { files, start, end } = locateDiff(lines);
  const above = lines.slice(0, start);
  const divider = above.findIndex((line) => line.trimEnd() === "---");
  const text = above.slice(0, divider < 0 ? start : divider).join("\n");
  const inBodyHeaders = /^\s*((?:>?(?:From|Date|Subject): .*(?:\n|$))+)/.exec(text);
  const commitMessage = text
    .slice(inBodyHeaders?.[0].length ?? 0)
    .replace(/^\n+/, "")
    .trimEnd();
  const { title, part } = parseSubject(mail.subject);
  return {
    messageId: mail.messageId,
    index: part ?? 1,
    title,
    author: readAddress(/From: (.*)/.exec(inBodyHeaders?.[1] ?? "")?.[1] ?? "") ?? mail.from,
    commitMessage,
    notes:
      divider < 0
        ? ""
        : above
            .slice(divider + 1)
            .join("\n")
            .trimEnd(),
    trailers: readTrailers(commitMessage),
    diffText: files.length > 0 ? `${lines.slice(start, end).join("\n")}\n` : "",
    files,
    diffHash: hashDiff(files),
    insertions: files.reduce((sum, file) => sum + file.insertions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
  };
}
