import { gzipSync } from "node:zlib";
import { isRefusal } from "@/lib/errors";
import { type MailMessage, parseMessage } from "@/lib/mail/message";
import { type PatchColumns, patchColumns } from "@/lib/series/patch-columns";
import { digest, type MailSummary } from "@/lib/series/summary";
import type { Preparation } from "@/lib/services/preparer";

// Everything that takes time but no database. It runs before the transaction opens.

export type PreparedMail = { message: MailMessage; raw: Uint8Array; summary: MailSummary; patch: PatchColumns | null };

export type ReadMail = PreparedMail | { reason: string };

/** `raw` is the message as it was sent, in gzip. One without a date is dated by its arrival. */
export function describeMail(message: MailMessage, raw: Uint8Array): PreparedMail {
  const { summary, patch } = digest({ ...message, date: message.date ?? new Date() });
  return { message, raw, summary, patch: patch && patchColumns(patch) };
}

export function prepareMail(message: MailMessage, bytes: Uint8Array): PreparedMail {
  // The copy lets go of zlib's buffer, which is several times the size of most mail.
  return describeMail(message, new Uint8Array(gzipSync(bytes)));
}

/** With a refusal as plain data, which can pass between threads. */
async function readMail(bytes: Uint8Array): Promise<ReadMail> {
  try {
    return prepareMail(await parseMessage(bytes), bytes);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { reason: error.message };
  }
}

export const MAIL_PREPARATION: Preparation<Uint8Array, ReadMail> = {
  worker: "prepare-mail",
  prepare: readMail,
  bytesOf: (bytes) => bytes.length,
};
