import { z } from "zod";
import type { TestRun } from "@/lib/candidate/test-run";
import type { Queryable } from "@/lib/db/client";
import { dateField, flagField, idField } from "@/lib/services/fields";
import type { SyzbotTestResult } from "@/lib/sources/syzbot-mail";

const MAX_LOG_CHARACTERS = 20_000;
const countField = z.int().min(0).max(1_000_000).nullish();

export const commitField = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[0-9a-f]{7,64}$/, "must be a commit hash");

export const keyField = z
  .string()
  .min(1)
  .max(200)
  .optional()
  .describe("Any text. Sending the same key again adds nothing.");

export const testRunFields = {
  bugId: idField
    .optional()
    .describe("The bug whose reproducer ran. By default, the one that the patch is attached to."),
  applies: flagField.nullish(),
  builds: flagField.nullish(),
  runs: countField.describe("How often the reproducer ran on the patched kernel."),
  crashes: countField,
  controlRuns: countField.describe("How often it ran on the same kernel without the patch."),
  controlCrashes: countField,
  otherCrash: z.string().trim().max(300).nullish().describe("The title of the crash, if it is not this bug's."),
  kernelCommit: commitField.nullish(),
  log: z.string().nullish().describe(`The first ${MAX_LOG_CHARACTERS} characters are kept.`),
  url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .nullish(),
  ranAt: dateField.optional(),
  key: keyField,
};

export type TestRunInput = z.output<z.ZodObject<typeof testRunFields>>;

/** Refuses figures that no machine could have seen. */
export function checkTestRun(run: TestRunInput, context: z.RefinementCtx): void {
  const refuse = (field: string, message: string): void => context.addIssue({ code: "custom", path: [field], message });
  for (const [part, whole] of [
    ["crashes", "runs"],
    ["controlCrashes", "controlRuns"],
  ] as const) {
    const [crashes, runs] = [run[part] ?? null, run[whole] ?? null];
    if ((crashes === null) !== (runs === null)) refuse(part, `and ${whole} must be given together`);
    else if ((crashes ?? 0) > (runs ?? 0)) refuse(part, `cannot be more than ${whole}`);
  }
  if (run.runs && (run.applies === false || run.builds === false))
    refuse("runs", "cannot go with a patch that does not apply or build");
  if (run.builds && run.applies === false) refuse("builds", "cannot go with a patch that does not apply");
  if (run.otherCrash && !run.crashes) refuse("otherCrash", "needs at least one crash");
  if ((run.applies ?? run.builds ?? run.runs ?? null) === null)
    refuse("runs", "is missing, and so are applies and builds");
}

export function testRunColumns({
  applies,
  builds,
  patched,
  control,
  otherCrash,
}: TestRun): Omit<TestRunInput, "key" | "bugId"> {
  const [runs, crashes] = [patched?.runs, patched?.crashes];
  return { applies, builds, runs, crashes, controlRuns: control?.runs, controlCrashes: control?.crashes, otherCrash };
}

export type TestRunRecord = Omit<TestRunInput, "key"> & {
  bugId: number;
  runner: string;
  postingId?: number;
  requestMessageId?: string | null;
  importKey?: string;
};

/** Returns false when a run with the same `importKey` is already there. */
export async function recordTestRun(db: Queryable, run: TestRunRecord): Promise<boolean> {
  const builds = run.builds ?? (run.runs ? true : null);
  const applies = run.applies ?? (builds === null ? null : true);
  const data = [{ ...run, applies, builds, log: run.log?.slice(0, MAX_LOG_CHARACTERS) || null }];
  return (await db.testRun.createMany({ data, skipDuplicates: true })).count > 0;
}

/** Stores syzbot's answer to `#syz test`. It finds its candidate on reading, so mail may arrive in any order. */
export async function recordSyzbotTest(
  db: Queryable,
  bugId: number,
  messageId: string,
  date: Date | null,
  { run, patchUrl, requestId, kernelCommit, log, url, logUrl }: SyzbotTestResult,
): Promise<boolean> {
  // A finished run that links to no patch had none, which makes it a control for others at its commit.
  const isControl = !patchUrl && run.patched !== null;
  const figures = isControl ? { applies: null, builds: null, patched: null, control: run.patched } : run;
  return recordTestRun(db, {
    ...testRunColumns(figures),
    bugId,
    runner: "syzbot",
    importKey: `mail:${messageId}`,
    requestMessageId: isControl ? null : requestId,
    kernelCommit,
    log,
    url: url ?? logUrl,
    ranAt: date ?? undefined,
  });
}
