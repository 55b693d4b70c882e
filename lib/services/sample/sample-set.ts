import { z } from "zod";
import type { Database, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { Spool } from "@/lib/input/spool";
import type { Actor } from "@/lib/services/actor";
import { costSchema, recordCost } from "@/lib/services/costs/ledger-entries";
import { judgeFinding, verdictSchema } from "@/lib/services/findings/judge-finding";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { runImport } from "@/lib/services/import/run-import";
import { decideCandidate } from "@/lib/services/mail/attach-candidate";
import { storeRecords } from "@/lib/services/reports/store-records";
import { recordReview, reviewSchema } from "@/lib/services/reviews/record-review";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { DAY_MS } from "@/lib/text/dates";
import { sampleCrashes } from "./sample-crashes";
import { SAMPLE_SERIES, type SampleSeries, sampleMailbox, sampleMessageId } from "./sample-series";

export const SAMPLE_LOADED: Setting<boolean> = { key: "sampleLoaded", schema: z.boolean(), fallback: false };
/** Only what people have worked on is left of it. */
export const SAMPLE_TRIMMED: Setting<boolean> = { key: "sampleTrimmed", schema: z.boolean(), fallback: false };

/** They tell invented records from those that people add. */
export const SAMPLE_NAMES = {
  reviewer: "Sample Reviewer",
  author: "Sample Author",
  runner: "Sample runner",
  aiReviewer: "Sample AI reviewer",
};

const REVIEWER: Actor = { name: SAMPLE_NAMES.reviewer, role: "maintainer", userId: null, tokenId: null };
const AUTHOR: Actor = { ...REVIEWER, name: SAMPLE_NAMES.author };

const RUNS = 10;

export function isSampleLoaded(db: Queryable): Promise<boolean> {
  return readSetting(db, SAMPLE_LOADED);
}

async function importMail(db: Database, mailbox: string): Promise<void> {
  const spool = new Spool();
  try {
    const file = await spool.open("sample.mbox", await spool.save([Buffer.from(mailbox)]));
    await runImport(db, AUTHOR, [{ file }], { isSample: true });
  } finally {
    await spool.discard();
  }
}

async function addEvidence(db: Database, series: SampleSeries, id: number, bugId: number): Promise<void> {
  const { generation, crashes, review, claims = [] } = series;
  await changingIdentity(db, (tx) =>
    decideCandidate(tx, { postingId: id, bugId, attached: true, actorName: AUTHOR.name }),
  );
  await recordCost(db, AUTHOR, costSchema.parse({ id, activity: "writing", ...generation }));
  const control = { controlRuns: RUNS, controlCrashes: RUNS };
  await db.testRun.create({
    data: {
      postingId: id,
      bugId,
      runner: SAMPLE_NAMES.runner,
      applies: true,
      builds: true,
      runs: RUNS,
      crashes,
      ...control,
    },
  });
  for (const { text, verdict } of claims) {
    const finding = await db.finding.create({
      data: { postingId: id, text, severity: "high", byAi: true, authorName: SAMPLE_NAMES.aiReviewer },
    });
    if (verdict) await judgeFinding(db, REVIEWER, verdictSchema.parse({ id: finding.id, verdict, minutes: 10 }));
  }
  if (review)
    await recordReview(db, REVIEWER, reviewSchema.parse({ id, outcome: review.outcome, minutes: review.minutes }));
}

export async function loadSample(db: Database): Promise<void> {
  // Marked first, so that even a half-loaded set offers its removal.
  await changingIdentity(db, async (tx) => {
    if (await isSampleLoaded(tx)) throw new Refusal("conflict", "The sample data is already loaded.");
    await writeSetting(tx, SAMPLE_LOADED, true);
    await writeSetting(tx, SAMPLE_TRIMMED, false);
  });
  const now = Date.now();
  const dateOf = (daysAgo: number): Date => new Date(now - daysAgo * DAY_MS);
  const crashes = sampleCrashes(dateOf);
  const stored = await storeRecords(db, [...crashes.values()], { source: "sample", isSample: true });
  await importMail(db, sampleMailbox(dateOf));
  for (const [index, series] of SAMPLE_SERIES.entries()) {
    const posting = await db.posting.findUniqueOrThrow({ where: { rootMessageId: sampleMessageId(index) } });
    await addEvidence(db, series, posting.id, stored[[...crashes.keys()].indexOf(series.bug)]?.bugIds[0] as number);
  }
}
