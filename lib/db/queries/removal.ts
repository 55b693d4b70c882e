import { Prisma, type Queryable } from "../client";

// Plain SQL, because an import may have brought more rows than a statement can have parameters.

/** Rows that are to go. */
export type Rows = { reportIds: number[]; messageIds: number[]; evidenceIds: number[]; reproducerIds: number[] };

async function idsFrom(db: Queryable, query: Prisma.Sql): Promise<number[]> {
  return (await db.$queryRaw<{ id: number }[]>(query)).map(({ id }) => id);
}

const among = (ids: number[]): Prisma.Sql => Prisma.sql`ANY(${ids}::int[])`;
/** Unlike `<> ALL`, this is hashed however the list arrives. */
const listed = (ids: number[]): Prisma.Sql => Prisma.sql`(SELECT unnest(${ids}::int[]))`;

export function reportsSharingLogs(db: Queryable, reportIds: number[]): Promise<number[]> {
  return idsFrom(
    db,
    Prisma.sql`
    SELECT id FROM "Report" WHERE "logId" IN (SELECT "logId" FROM "Report" WHERE id = ${among(reportIds)})`,
  );
}

export function mailHolding(db: Queryable, reportIds: number[]): Promise<number[]> {
  return idsFrom(
    db,
    Prisma.sql`
    SELECT id FROM "Message" WHERE "messageId" IN (SELECT "mailId" FROM "Report" WHERE id = ${among(reportIds)})`,
  );
}

export function readFromMail(db: Queryable, table: "Report" | "Evidence", messageIds: number[]): Promise<number[]> {
  return idsFrom(
    db,
    Prisma.sql`
    SELECT id FROM ${Prisma.raw(`"${table}"`)}
    WHERE "mailId" IN (SELECT "messageId" FROM "Message" WHERE id = ${among(messageIds)})`,
  );
}

/** The bugs that lose one of these rows. */
export function bugsHolding(db: Queryable, { reportIds, evidenceIds, reproducerIds }: Rows): Promise<number[]> {
  return idsFrom(
    db,
    Prisma.sql`
    SELECT unnest(ARRAY["bugId", "homeBugId"]) AS id FROM "Report" WHERE id = ${among(reportIds)}
    UNION SELECT "bugId" FROM "Evidence" WHERE id = ${among(evidenceIds)}
    UNION SELECT "bugId" FROM "Reproducer" WHERE id = ${among(reproducerIds)}`,
  );
}

/** Whether anything but `importId` and the rows that go says that `bug` exists, apart from reports with its title. */
function isAttested({ reportIds, evidenceIds, reproducerIds }: Rows, importId: number | null): Prisma.Sql {
  return Prisma.sql`(
    EXISTS (SELECT FROM unnest(bug."importIds") AS named(id) WHERE id IS DISTINCT FROM ${importId}::int)
    OR EXISTS (SELECT FROM "Report" WHERE "homeBugId" = bug.id AND "outsideId" <> '' AND id NOT IN ${listed(reportIds)})
    OR EXISTS (SELECT FROM "Evidence" WHERE "bugId" = bug.id AND source NOT IN ('series', 'sightings') AND id NOT IN ${listed(evidenceIds)})
    OR EXISTS (SELECT FROM "Reproducer" WHERE "bugId" = bug.id AND id NOT IN ${listed(reproducerIds)}))`;
}

/**
 * Those of the bugs of which nothing would be left. When an import is undone, that is all that anything else has said
 * of them. Otherwise an outside bug stays, and a local one goes with its last report.
 */
export function emptiedBugs(db: Queryable, bugIds: number[], rows: Rows, importId: number | null): Promise<number[]> {
  const stays = importId
    ? isAttested(rows, importId)
    : Prisma.sql`EXISTS (SELECT FROM "OutsideId" WHERE "bugId" = bug.id)`;
  const keeps = (column: string): Prisma.Sql => Prisma.sql`
    EXISTS (SELECT FROM "Report" WHERE ${Prisma.raw(column)} = bug.id AND id NOT IN ${listed(rows.reportIds)})`;
  return idsFrom(
    db,
    Prisma.sql`
    SELECT id FROM "Bug" bug WHERE id = ${among(bugIds)} AND "absorbedById" IS NULL
      AND NOT ${keeps('"bugId"')} AND NOT ${keeps('"homeBugId"')} AND NOT ${stays}`,
  );
}

/** These bugs and those that they have absorbed, which go with them. */
export function withAbsorbed(db: Queryable, bugIds: number[]): Promise<number[]> {
  return idsFrom(
    db,
    Prisma.sql`
    WITH RECURSIVE found(id) AS (
      SELECT unnest(${bugIds}::int[]) UNION SELECT bug.id FROM "Bug" bug JOIN found ON bug."absorbedById" = found.id
    ) SELECT id FROM found`,
  );
}

/** The postings that lose their cover letter and every patch. */
export function emptiedPostings(db: Queryable, messageIds: number[]): Promise<number[]> {
  return idsFrom(
    db,
    Prisma.sql`
    SELECT "postingId" AS id FROM "Message"
    WHERE role <> 'reply' AND "postingId" IN (SELECT "postingId" FROM "Message" WHERE id = ${among(messageIds)})
    GROUP BY 1 HAVING bool_and(id IN ${listed(messageIds)})`,
  );
}

/** Leaves out what belongs to these bugs and postings. */
export async function sparing(db: Queryable, rows: Rows, bugIds: number[], postingIds: number[]): Promise<Rows> {
  const apartFrom = (table: string, ids: number[], column: string, spared: number[]): Promise<number[]> =>
    idsFrom(
      db,
      Prisma.sql`
      SELECT id FROM ${Prisma.raw(`"${table}"`)}
      WHERE id = ${among(ids)} AND coalesce(${Prisma.raw(`"${column}"`)}, 0) NOT IN ${listed(spared)}`,
    );
  return {
    reportIds: await apartFrom("Report", rows.reportIds, "bugId", bugIds),
    evidenceIds: await apartFrom("Evidence", rows.evidenceIds, "bugId", bugIds),
    reproducerIds: await apartFrom("Reproducer", rows.reproducerIds, "bugId", bugIds),
    messageIds: await apartFrom("Message", rows.messageIds, "postingId", postingIds),
  };
}

/** Replies to this mail that are not among it. */
export function repliesTo(db: Queryable, messageIds: number[]): Promise<number[]> {
  return idsFrom(
    db,
    Prisma.sql`
    SELECT DISTINCT reply.id FROM "Message" reply, unnest(reply."references") AS answered("messageId")
    WHERE answered."messageId" IN (SELECT "messageId" FROM "Message" WHERE id = ${among(messageIds)})
      AND reply.id NOT IN ${listed(messageIds)}`,
  );
}

/** Returns the bugs that stay and must be derived again. */
export async function deleteCrashRows(
  db: Queryable,
  rows: Rows,
  bugIds: number[],
  importId: number | null,
): Promise<number[]> {
  const holding = await bugsHolding(db, rows);
  const staying = await idsFrom(
    db,
    Prisma.sql`
    SELECT id FROM "Bug" WHERE id NOT IN ${listed(bugIds)} AND (id = ${among(holding)} OR "splitFromId" = ${among(bugIds)}
      OR "clusterId" IN (SELECT "clusterId" FROM "Bug" WHERE id = ${among(bugIds)}))`,
  );
  if (importId) {
    await db.$executeRaw`
      DELETE FROM "OutsideId" WHERE "bugId" IN (SELECT id FROM "Bug" bug WHERE id = ${among(holding)} AND NOT ${isAttested(rows, importId)})`;
  }
  // A manager's payload holds the crash once more.
  await db.$executeRaw`
    DELETE FROM "ManagerCrash" sent USING "Report" report
    WHERE report.id = ${among(rows.reportIds)} AND sent."bugId" IN (report."bugId", report."homeBugId") AND sent."receivedAt" = report."seenAt"`;
  const logIds = await idsFrom(
    db,
    Prisma.sql`DELETE FROM "Report" WHERE id = ${among(rows.reportIds)} RETURNING "logId" AS id`,
  );
  await db.$executeRaw`DELETE FROM "Log" log WHERE id = ${among(logIds)} AND NOT EXISTS (SELECT FROM "Report" WHERE "logId" = log.id)`;
  await db.$executeRaw`DELETE FROM "Evidence" WHERE id = ${among(rows.evidenceIds)}`;
  await db.$executeRaw`DELETE FROM "Reproducer" WHERE id = ${among(rows.reproducerIds)}`;
  // What was split off a bug stands on its own from here.
  await db.$executeRaw`UPDATE "Bug" SET "splitFromId" = NULL WHERE "splitFromId" = ${among(bugIds)}`;
  await db.$executeRaw`UPDATE "Report" SET "homeBugId" = "bugId" WHERE "homeBugId" = ${among(bugIds)}`;
  await db.$executeRaw`
    DELETE FROM "Decision" WHERE id IN (
      SELECT "decisionId" FROM "DecisionBug" GROUP BY "decisionId", side HAVING bool_and("bugId" IN ${listed(bugIds)}))`;
  await db.$executeRaw`DELETE FROM "Bug" WHERE id = ${among(bugIds)}`;
  return staying;
}

/** Returns what stays and must be derived again. */
export async function deleteMailRows(
  db: Queryable,
  messageIds: number[],
  postingIds: number[],
): Promise<{ postingIds: number[]; bugIds: number[] }> {
  const seriesIds = await idsFrom(
    db,
    Prisma.sql`SELECT DISTINCT "seriesId" AS id FROM "Posting" WHERE id = ${among(postingIds)}`,
  );
  const bugIds = await idsFrom(
    db,
    Prisma.sql`SELECT DISTINCT "bugId" AS id FROM "Candidate" WHERE "seriesId" = ${among(seriesIds)}`,
  );
  await db.$executeRaw`DELETE FROM "Finding" WHERE "messageId" = ${among(messageIds)}`;
  await db.$executeRaw`DELETE FROM "Patch" WHERE "messageId" IN (SELECT "messageId" FROM "Message" WHERE id = ${among(messageIds)})`;
  await db.$executeRaw`DELETE FROM "Message" WHERE id = ${among(messageIds)}`;
  // Other people's replies would otherwise go with their posting.
  await db.$executeRaw`UPDATE "Message" SET "postingId" = NULL WHERE "postingId" = ${among(postingIds)}`;
  await db.$executeRaw`DELETE FROM "Posting" WHERE id = ${among(postingIds)}`;
  // A posting keeps its id, and so its reviews, by its root.
  await db.$executeRaw`
    UPDATE "Posting" posting SET "rootMessageId" = (
      SELECT "messageId" FROM "Message" WHERE "postingId" = posting.id AND role <> 'reply' ORDER BY "patchNumber" NULLS FIRST LIMIT 1)
    WHERE NOT EXISTS (SELECT FROM "Message" WHERE "messageId" = posting."rootMessageId")`;
  await db.$executeRaw`
    DELETE FROM "Series" series WHERE id = ${among(seriesIds)} AND NOT EXISTS (SELECT FROM "Posting" WHERE "seriesId" = series.id)`;
  return {
    bugIds,
    postingIds: await idsFrom(db, Prisma.sql`SELECT id FROM "Posting" WHERE "seriesId" = ${among(seriesIds)}`),
  };
}
