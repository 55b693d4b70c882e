import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Busboy } from "@fastify/busboy";
import { isRefusal, Refusal } from "@/lib/errors";
import { LIMITS } from "@/lib/input/limits";
import { type OpenedInput, rejectionFor } from "@/lib/input/open-paths";
import { Spool } from "@/lib/input/spool";
import { bodyChunks } from "./request-input";

export type Upload = { name: string; path: string };

async function receiveParts(request: Request, contentType: string, spool: Spool): Promise<Upload[]> {
  const saving: Promise<Upload>[] = [];
  const form = new Busboy({ headers: { "content-type": contentType }, isPartAFile: () => true });
  let part: Readable | undefined;
  form.on("file", (field, stream, fileName) => {
    // The form fails too when a part does, and reports it.
    part = stream.on("error", () => {});
    const upload = spool.save(stream).then((path) => ({ name: fileName || field, path }));
    // A failure is raised where the uploads are awaited.
    upload.catch(() => {});
    saving.push(upload);
  });
  try {
    await pipeline(Readable.from(bodyChunks(request, LIMITS.uploadBytes)), form);
  } catch (error) {
    part?.destroy();
    throw error;
  }
  return Promise.all(saving);
}

/** Saves a request's files: each part of a multipart form, or else the whole body as one file. */
export async function receiveUploads(request: Request, bodyName: string, spool: Spool): Promise<Upload[]> {
  const contentType = request.headers.get("content-type") ?? "";
  try {
    if (/^multipart\/form-data/i.test(contentType)) return await receiveParts(request, contentType, spool);
    return [{ name: bodyName, path: await spool.save(bodyChunks(request, LIMITS.uploadBytes)) }];
  } catch (error) {
    if (isRefusal(error) || (error as NodeJS.ErrnoException).syscall) throw error;
    throw new Refusal("invalid_input", "The upload was cut short or is not a valid form. Nothing was imported.");
  }
}

export async function* openUploads(uploads: Upload[]): AsyncGenerator<OpenedInput> {
  for (const { name, path } of uploads) {
    const unpacked = new Spool();
    try {
      yield { file: await unpacked.open(name, path) };
    } catch (error) {
      yield { rejection: rejectionFor(name, error) };
    } finally {
      await unpacked.discard();
    }
  }
}
