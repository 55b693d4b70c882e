import { hash } from "node:crypto";
import { z } from "zod";
import type { Queryable } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { readKernelConfig } from "@/lib/runner/kernel-config";
import { commitField } from "@/lib/services/test-runs/record-test-run";
import { SiteClient } from "@/lib/sources/site-client";
import type { SourceConfig } from "@/lib/sources/source-config";
import { decodeText, storable } from "@/lib/text/decode";

/** A person is waiting for the answer. */
const BRISK = { attempts: 1, timeoutMs: 20_000 };
const MAX_CHARACTERS = 1_000_000;

export const reproducerFields = {
  text: z.string().min(1).max(MAX_CHARACTERS).describe("A C program."),
  configText: z
    .string()
    .min(1)
    .max(MAX_CHARACTERS)
    .describe("A kernel config, or a fragment to put on top of tinyconfig."),
  kernelCommit: commitField.optional().describe("A commit that has the bug."),
};

/** The same program again replaces its config and commit. */
export async function addReproducer(
  db: Queryable,
  { id: bugId, text, configText, kernelCommit }: { id: number } & z.output<z.ZodObject<typeof reproducerFields>>,
): Promise<{ id: number }> {
  orNotFound(await db.bug.findUnique({ where: { id: bugId }, select: { id: true } }), `Bug ${bugId}`);
  if (!/\bmain\s*\(/.test(text))
    throw new Refusal("invalid_input", "The reproducer is not a C program: it has no main().");
  const config = readKernelConfig(configText);
  if ("problem" in config) throw new Refusal("invalid_input", config.problem);
  const contentHash = hash("sha256", JSON.stringify(["c", text]));
  const given = { configText: storable(configText), kernelCommit, obsolete: false };
  return db.reproducer.upsert({
    where: { bugId_contentHash: { bugId, contentHash } },
    create: { ...given, bugId, contentHash, language: "c", text: storable(text), foundAt: new Date() },
    update: given,
    select: { id: true },
  });
}

/** Links come from mail, which anyone can send, so only the hosts of an admin's sources are asked. */
async function fetchText(db: Queryable, link: string): Promise<string> {
  const host = URL.parse(link)?.host;
  const configs = (await db.source.findMany({ select: { config: true } })).map(({ config }) => config as SourceConfig);
  const address = configs
    .flatMap((config) => ("address" in config ? config.address : []))
    .find((one) => URL.parse(one)?.host === host);
  if (!address)
    throw new Refusal(
      "conflict",
      `No source is at ${host ?? link}. An admin can add one on the Import page; or add the files by hand.`,
    );
  const text = decodeText((await new SiteClient(address, BRISK).get(link)).bytes);
  if (/^\s*(?:<|$)/.test(text))
    throw new Refusal("unavailable", `${link} answered with a web page or nothing, not the file.`);
  return storable(text);
}

/** Stores the program and the config of a reproducer that is known by its links. */
export async function fetchReproducer(db: Queryable, id: number): Promise<{ id: number }> {
  const { text, url, configText, configUrl } = orNotFound(
    await db.reproducer.findUnique({ where: { id } }),
    `Reproducer ${id}`,
  );
  if (text === null && url) await db.reproducer.update({ where: { id }, data: { text: await fetchText(db, url) } });
  if (configText === null && configUrl)
    await db.reproducer.update({ where: { id }, data: { configText: await fetchText(db, configUrl) } });
  return { id };
}
