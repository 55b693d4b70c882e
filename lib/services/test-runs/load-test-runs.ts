import { LONGEST_TEST_MS, pairWithForwards } from "@/lib/candidate/forwarded-requests";
import { diffIdentity } from "@/lib/candidate/likeness";
import { syzbotAddress } from "@/lib/candidate/patch-file";
import { type RunCount, readTestRun, type TestReading, type TestRun } from "@/lib/candidate/test-run";
import { groupBy, isPresent, unique } from "@/lib/collections";
import type { Queryable, TestRun as TestRunRow } from "@/lib/db/client";
import { parseDiff } from "@/lib/series/diff";
import { readPatch } from "@/lib/series/patch";
import { loadMessage } from "@/lib/services/postings/load-postings";
import { forwardedAuthor } from "@/lib/sources/syzbot-mail";

/** The `#syz test` mail that a run answers. */
type TestRequest = { messageId: string; sender: string | null; identity: string | null };

export type LoadedTestRun = TestRun &
  TestReading & {
    id: number;
    bugId: number;
    /** The postings whose patch it tested: several when they hold the same diff, none when it was never posted. */
    postingIds: number[];
    request: Omit<TestRequest, "identity"> | null;
    runner: string;
    kernelCommit: string | null;
    url: string | null;
    hasLog: boolean;
    ranAt: Date;
  };

function countOf(crashes: number | null, runs: number | null): RunCount | null {
  return crashes === null || runs === null ? null : { crashes, runs };
}

type Figures = Pick<
  TestRunRow,
  "applies" | "builds" | "runs" | "crashes" | "controlRuns" | "controlCrashes" | "otherCrash" | "problem"
>;

export function figuresOf(row: Figures): TestRun {
  const { applies, builds, otherCrash, problem } = row;
  const [patched, control] = [countOf(row.crashes, row.runs), countOf(row.controlCrashes, row.controlRuns)];
  return { applies, builds, patched, control, otherCrash, problem };
}

async function loadRequest(db: Queryable, messageId: string): Promise<TestRequest> {
  const message = await loadMessage(db, messageId);
  const files = message ? readPatch(message).files : [];
  return {
    messageId,
    sender: message && (forwardedAuthor(message.body) || message.from.name || message.from.address),
    identity: files.length > 0 ? diffIdentity(files) : null,
  };
}

type Answer = { bugId: number; ranAt: Date; requestMessageId: string | null };

/** For answers to mail that is not here: the copies that syzbot forwarded, by the original's Message-ID. */
async function forwardedRequests(db: Queryable, answers: Answer[]): Promise<[string | null, TestRequest][]> {
  const found: [string | null, TestRequest][] = [];
  for (const [bugId, own] of groupBy(answers, (answer) => answer.bugId)) {
    const ids = await db.outsideId.findMany({ where: { bugId, source: "syzbot" } });
    const mails = await db.message.findMany({
      where: {
        fromAddress: { in: ids.map(({ id }) => syzbotAddress(id)) },
        OR: own.map(({ ranAt }) => ({ sentAt: { gte: new Date(+ranAt - LONGEST_TEST_MS), lte: ranAt } })),
      },
      select: { messageId: true, sentAt: true, body: true },
    });
    const forwards = [];
    for (const { messageId, sentAt, body } of mails) {
      const request = forwardedAuthor(body) && body.includes("#syz test") ? await loadRequest(db, messageId) : null;
      if (sentAt && request?.identity) forwards.push({ ...request, sentAt });
    }
    for (const [answer, request] of pairWithForwards(forwards, own)) found.push([answer.requestMessageId, request]);
  }
  return found;
}

/** The ids of the postings that are candidates of these bugs' clusters, by their diff. */
async function postingsByDiff(db: Queryable, bugIds: number[]): Promise<Map<string, number[]>> {
  const inCluster = { bug: { cluster: { bugs: { some: { id: { in: bugIds } } } } } };
  const patches = await db.patch.findMany({
    where: { posting: { series: { candidates: { some: inCluster } } } },
    select: { postingId: true, diff: true, commitMessage: true },
    orderBy: { number: "asc" },
  });
  // What was tested may be a whole series, or only the patch of it that names the bug.
  const testable = [
    ...groupBy(patches, ({ postingId }) => postingId).values(),
    ...patches.filter(({ commitMessage }) => commitMessage.includes("syzbot+")).map((patch) => [patch]),
  ];
  const alike = groupBy(testable, (own) => diffIdentity(own.flatMap(({ diff }) => parseDiff(diff))));
  return new Map(
    [...alike].map(([identity, same]) => [identity, unique(same.flat().map(({ postingId }) => postingId))]),
  );
}

/** Every run on these bugs, newest first, each read against its control. */
export async function loadTestRuns(db: Queryable, bugIds: number[]): Promise<LoadedTestRun[]> {
  const where = { bugId: { in: bugIds } };
  const rows = await db.testRun.findMany({ where, omit: { log: true }, orderBy: [{ ranAt: "desc" }, { id: "desc" }] });
  if (rows.length === 0) return [];
  const logged = new Set(
    (await db.testRun.findMany({ where: { ...where, log: { not: null } }, select: { id: true } })).map(({ id }) => id),
  );
  const requests = new Map<string | null, TestRequest>();
  for (const id of unique(rows.map((row) => row.requestMessageId).filter(isPresent)))
    requests.set(id, await loadRequest(db, id));
  const unplaced = rows.filter((row) => requests.get(row.requestMessageId)?.sender === null);
  for (const [id, request] of await forwardedRequests(db, unplaced)) requests.set(id, request);
  const requested = rows.filter((row) => requests.get(row.requestMessageId)?.identity).map(({ bugId }) => bugId);
  const postings = requested.length > 0 ? await postingsByDiff(db, unique(requested)) : new Map<string, number[]>();

  const placeOf = (row: (typeof rows)[number]): string =>
    `${row.bugId} ${row.runner} ${row.kernelCommit?.slice(0, 7) ?? row.id}`;
  const controls = groupBy(
    rows.filter((row) => row.runs === null && row.controlRuns && !row.postingId),
    placeOf,
  );
  return rows.map((row) => {
    const beside = controls.get(placeOf(row)) ?? [];
    const sum = (field: "controlCrashes" | "controlRuns"): number =>
      beside.reduce((total, one) => total + (one[field] ?? 0), 0);
    const run = figuresOf(row);
    if (beside.length > 0) run.control ??= countOf(sum("controlCrashes"), sum("controlRuns"));
    const request = requests.get(row.requestMessageId);
    const { id, bugId, runner, kernelCommit, url, ranAt } = row;
    return {
      ...{ id, bugId, runner, kernelCommit, url, ranAt, ...run, ...readTestRun(run) },
      postingIds: row.postingId ? [row.postingId] : (postings.get(request?.identity ?? "") ?? []),
      request: request ? { messageId: request.messageId, sender: request.sender } : null,
      hasLog: logged.has(id),
    };
  });
}
