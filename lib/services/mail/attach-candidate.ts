import { stripVTControlCharacters } from "node:util";
import type { Queryable } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { LIMITS } from "@/lib/input/limits";
import { Spool } from "@/lib/input/spool";
import { isMadeUpId, parseMessage } from "@/lib/mail/message";
import { type DiffDetails, messageFromDiff } from "@/lib/series/bare-diff";
import { parseDiff } from "@/lib/series/diff";
import { patchFileThreader } from "@/lib/series/patch-files";
import { lockSeries } from "@/lib/services/identity/refresh";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { BY_HAND } from "@/lib/services/reports/arrival";
import { mailboxFormat, readMailbox } from "@/lib/sources/mailbox";
import { decodeText } from "@/lib/text/decode";
import { type IncomingMail, insertMail } from "./store-mail";
import { threadMessages } from "./thread-mail";

export type PatchFile = { name: string; bytes: Uint8Array };

/** `title`, `commitMessage` and `author` describe a bare diff; a patch file has its own. */
export type CandidateInput = Omit<DiffDetails, "version" | "earlierTitle"> & {
  bugId: number;
  /** A diff, or `git format-patch` output. */
  text?: string;
  /** The same as files, one for each patch or one for all. */
  files?: PatchFile[];
  /** Makes it the next version of that posting's series. */
  previousPostingId?: number;
};

export type AttachedCandidate = { seriesId: number; postingId: number; added: boolean };

/** More than that is an archive, which belongs in an import. */
const MAX_MESSAGES = 500;
const NO_DIFF = "holds no diff. Give the output of git diff or git format-patch, with its ---, +++ and @@ lines.";

async function* readPatchFile(
  { name, bytes }: PatchFile,
  details: DiffDetails,
  spool: Spool,
): AsyncGenerator<IncomingMail> {
  const file = await spool.open(name, await spool.save([bytes], LIMITS.itemBytes));
  const format = mailboxFormat(file);
  if (format === "mbox" || format === "message") {
    for await (const item of readMailbox(file)) {
      if ("rejection" in item)
        throw new Refusal("invalid_input", `${name}, line ${item.rejection.line}: ${item.rejection.reason}`);
      yield item;
    }
    return;
  }
  const text = stripVTControlCharacters(decodeText(await file.bytes())).replace(/\r\n?/g, "\n");
  if (parseDiff(text).length === 0) throw new Refusal("invalid_input", `${name} ${NO_DIFF}`);
  const mail = messageFromDiff(text, details);
  yield { message: await parseMessage(mail), bytes: mail };
}

async function readPatchFiles(files: PatchFile[], details: DiffDetails): Promise<IncomingMail[]> {
  const spool = new Spool();
  const threaded = patchFileThreader();
  const mail: IncomingMail[] = [];
  try {
    for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
      for await (const { message, bytes } of readPatchFile(file, details, spool)) {
        // A patch file is dated by its commit, but the wait for a review starts now.
        mail.push({
          bytes,
          message: { ...threaded(message), date: isMadeUpId(message.messageId) ? null : message.date },
        });
        if (mail.length > MAX_MESSAGES)
          throw new Refusal("too_large", `That is over ${MAX_MESSAGES} messages. Import it instead.`);
      }
    }
    return mail;
  } finally {
    await spool.discard();
  }
}

/** Records that a posting's series is, or is not, a candidate of a bug. Returns false if it already was so. */
export async function decideCandidate(
  tx: Queryable,
  decision: { postingId: number; bugId: number; attached: boolean; actorName: string },
): Promise<boolean> {
  await lockSeries(tx);
  const { postingId, bugId, attached } = decision;
  const linked = await tx.candidate.count({ where: { bugId, series: { postings: { some: { id: postingId } } } } });
  if (linked > 0 === attached) return false;
  await tx.candidateDecision.create({ data: decision });
  await refreshSeriesOf(tx, [postingId]);
  return true;
}

/** Stores a patch or a series as a candidate fix of a bug. Call it in a transaction; doing it twice adds nothing. */
export async function attachCandidate(
  tx: Queryable,
  actor: { name: string },
  input: CandidateInput,
): Promise<AttachedCandidate> {
  const { bugId, text, previousPostingId, files = [], ...details } = input;
  const sources = [...files, ...(text?.trim() ? [{ name: "The text", bytes: Buffer.from(text) }] : [])];
  if (sources.length === 0) throw new Refusal("invalid_input", "Paste a diff, or choose a patch file.");
  await lockSeries(tx);
  const { isSample, circleId } = orNotFound(await tx.bug.findUnique({ where: { id: bugId } }), `Bug ${bugId}`);
  const previous = previousPostingId ? await tx.posting.findUnique({ where: { id: previousPostingId } }) : undefined;
  if (previous === null) throw new Refusal("not_found", `Posting ${previousPostingId} does not exist.`);

  const mail = await readPatchFiles(sources, {
    ...details,
    version: previous && previous.version + 1,
    earlierTitle: previous?.title,
  });
  // A patch for a private bug gives that bug away.
  const arrival = { ...BY_HAND, isSample, circleId: previous?.circleId ?? circleId };
  const added = (await insertMail(tx, mail, arrival)).length > 0;
  const given = { messageId: { in: mail.map(({ message }) => message.messageId) } };
  const stored = await tx.message.findMany({ where: given, select: { id: true } });
  await refreshSeriesOf(
    tx,
    await threadMessages(
      tx,
      stored.map(({ id }) => id),
    ),
  );

  const postings = await tx.posting.findMany({ where: { patches: { some: given } }, orderBy: { position: "desc" } });
  const [latest] = postings;
  if (!latest) throw new Refusal("invalid_input", `${sources[0]?.name} ${NO_DIFF}`);
  if (postings.some(({ seriesId }) => seriesId !== latest.seriesId)) {
    throw new Refusal(
      "invalid_input",
      "These patches are not one series. Number them with git format-patch -n, or attach each alone.",
    );
  }
  if (previous && added) {
    await tx.versionDecision.create({
      data: { kind: "join", postingId: latest.id, otherPostingIds: [previous.id], actorName: actor.name },
    });
    await refreshSeriesOf(tx, [latest.id]);
  }
  await decideCandidate(tx, { postingId: latest.id, bugId, attached: true, actorName: actor.name });
  const { seriesId } = await tx.posting.findUniqueOrThrow({ where: { id: latest.id }, select: { seriesId: true } });
  return { seriesId, postingId: latest.id, added };
}
