import { LONGEST_TEST_MS, pairWithForwards } from "@/lib/candidate/forwarded-requests";
import { diffIdentity } from "@/lib/candidate/likeness";
import { syzbotAddress } from "@/lib/candidate/patch-file";
import { type RunCount, readTestRun, type TestReading, type TestRun } from "@/lib/candidate/test-run";
import { groupBy, unique } from "@/lib/collections";
import { Prisma, type Queryable, type TestRun as TestRunRow } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
import { parseDiff } from "@/lib/series/diff";
import { readPatch } from "@/lib/series/patch";
import { loadMessage } from "@/lib/services/postings/load-postings";
import { forwardedAuthor } from "@/lib/sources/syzbot-mail";

/** The `#syz test` mail that a run answers. */
type TestRequest = { messageId: string; sender: string | null; identity: string | null };

export type LoadedTestRun = TestRun &
  TestReading &
  Pick<StoredTestRun, "id" | "bugId" | "runner" | "kernelCommit" | "url" | "hasLog" | "ranAt"> & {
    /** The postings whose patch it tested: several when they hold the same diff, none when it was never posted. */
    postingIds: number[];
    request: Omit<TestRequest, "identity"> | null;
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

export type StoredTestRun = Omit<TestRunRow, "log" | "importKey"> & { hasLog: boolean };

export function storedTestRuns(db: Queryable, where: Prisma.Sql): Promise<StoredTestRun[]> {
  return read<StoredTestRun>(db)`
    SELECT id, "bugId", "postingId", "requestMessageId", runner, applies, builds, runs, crashes, "controlRuns", "controlCrashes",
      "otherCrash", problem, "testJobId", "kernelCommit", url, "ranAt", log IS NOT NULL AS "hasLog"
    FROM "TestRun" WHERE ${where}`;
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
async function forwardedRequests(db: Queryable, bugId: number, own: Answer[]): Promise<[string | null, TestRequest][]> {
  const mails = await read<{ messageId: string; sentAt: Date; body: string }>(db)`
    SELECT "messageId", "sentAt", body FROM "OutsideId" o JOIN "Message" ON "fromAddress" = format(${syzbotAddress("%s")}, o.id)
    WHERE "bugId" = ${bugId} AND source = 'syzbot' AND strpos(body, '#syz test') > 0`;
  const isInTime = (sentAt: Date): boolean =>
    own.some(({ ranAt }) => sentAt <= ranAt && +ranAt - +sentAt <= LONGEST_TEST_MS);
  const forwards = await Promise.all(
    mails
      .filter(({ sentAt, body }) => isInTime(sentAt) && forwardedAuthor(body))
      .map(async ({ messageId, sentAt }) => ({ ...(await loadRequest(db, messageId)), sentAt })),
  );
  const withPatch = forwards.filter(({ identity }) => identity);
  return [...pairWithForwards(withPatch, own)].map(([answer, request]) => [answer.requestMessageId, request]);
}

/** The ids of the postings that are candidates of these bugs' clusters, by their diff. */
async function postingsByDiff(db: Queryable, bugIds: number[]): Promise<Map<string, number[]>> {
  const patches = await read<{ postingId: number; diff: string; commitMessage: string }>(db)`
    SELECT "postingId", diff, "commitMessage" FROM "Patch" JOIN "Posting" p ON p.id = "postingId" WHERE "seriesId" = ANY(ARRAY(
      SELECT "seriesId" FROM "Candidate" JOIN "Bug" b ON b.id = "bugId"
      WHERE "clusterId" = ANY(ARRAY(SELECT "clusterId" FROM "Bug" WHERE id = ${anyId(bugIds)}))))
    ORDER BY number`;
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
  const rows = await storedTestRuns(db, Prisma.sql`"bugId" = ${anyId(bugIds)} ORDER BY "ranAt" DESC, id DESC`);
  const asked = rows.filter((row) => row.requestMessageId !== null);
  const messageIds = unique(asked.flatMap((row) => row.requestMessageId ?? []));
  const [loaded, postings] = await Promise.all([
    Promise.all(messageIds.map((id) => loadRequest(db, id))),
    asked.length > 0 ? postingsByDiff(db, unique(asked.map(({ bugId }) => bugId))) : new Map<string, number[]>(),
  ]);
  const requests = new Map<string | null, TestRequest>(loaded.map((request) => [request.messageId, request]));
  const unplaced = asked.filter((row) => requests.get(row.requestMessageId)?.sender === null);
  const forwarded = [...groupBy(unplaced, ({ bugId }) => bugId)].map(([id, own]) => forwardedRequests(db, id, own));
  for (const [id, request] of (await Promise.all(forwarded)).flat()) requests.set(id, request);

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
    const { id, bugId, runner, kernelCommit, url, ranAt, hasLog } = row;
    return {
      ...{ id, bugId, runner, kernelCommit, url, ranAt, hasLog, ...run, ...readTestRun(run) },
      postingIds: row.postingId ? [row.postingId] : (postings.get(request?.identity ?? "") ?? []),
      request: request ? { messageId: request.messageId, sender: request.sender } : null,
    };
  });
}
