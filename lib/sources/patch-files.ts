import { stripVTControlCharacters } from "node:util";
import { Refusal } from "@/lib/errors";
import { LIMITS } from "@/lib/input/limits";
import { Spool } from "@/lib/input/spool";
import { isMadeUpId, type MailMessage, parseMessage } from "@/lib/mail/message";
import { type DiffDetails, messageFromDiff } from "@/lib/series/bare-diff";
import { parseDiff } from "@/lib/series/diff";
import { patchFileThreader } from "@/lib/series/patch-files";
import { mailboxFormat, readMailbox } from "./mailbox";

export type PatchFile = { name: string; bytes: Uint8Array };

type PatchMail = { message: MailMessage; bytes: Uint8Array };

/** More than that is an archive, which belongs in an import. */
const MAX_MESSAGES = 500;

export function noDiffIn({ name }: PatchFile): Refusal {
  const advice = "Give the output of git diff or git format-patch, with its ---, +++ and @@ lines.";
  return new Refusal("invalid_input", `${name} holds no diff. ${advice}`);
}

async function* readPatchFile(given: PatchFile, details: DiffDetails, spool: Spool): AsyncGenerator<PatchMail> {
  const file = await spool.open(given.name, await spool.save([given.bytes], LIMITS.itemBytes));
  const format = mailboxFormat(file);
  if (format === "mbox" || format === "message") {
    for await (const item of readMailbox(file)) {
      if ("rejection" in item)
        throw new Refusal("invalid_input", `${file.name}, line ${item.rejection.line}: ${item.rejection.reason}`);
      yield item;
    }
    return;
  }
  const text = stripVTControlCharacters(await file.text()).replace(/\r\n?/g, "\n");
  if (parseDiff(text).length === 0) throw noDiffIn(given);
  const bytes = messageFromDiff(text, details);
  yield { message: await parseMessage(bytes), bytes };
}

/** Diffs or `git format-patch` output as mail, in the order of the files' names. `details` describe a bare diff. */
export async function readPatchFiles(files: PatchFile[], details: DiffDetails): Promise<PatchMail[]> {
  const spool = new Spool();
  const threaded = patchFileThreader();
  const mail: PatchMail[] = [];
  try {
    for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
      for await (const { message, bytes } of readPatchFile(file, details, spool)) {
        // A patch file is dated by its commit, but the wait for a review starts now.
        const date = isMadeUpId(message.messageId) ? null : message.date;
        if (mail.push({ bytes, message: { ...threaded(message), date } }) > MAX_MESSAGES)
          throw new Refusal("too_large", `That is over ${MAX_MESSAGES} messages. Import it instead.`);
      }
    }
    return mail;
  } finally {
    await spool.discard();
  }
}
