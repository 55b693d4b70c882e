import { Prisma, type Queryable } from "../client";
import { bugsLinkedBy } from "./report-links";

// Events are read off the rows that imports and people have written, each once, by its key.

/** `found` selects: kind, key, bugId, postingId, mailId, text, by, address, userId, toAddress, at, isSample. */
async function record(db: Queryable, found: Prisma.Sql): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "Event" (kind, key, "bugId", "postingId", "mailId", text, by, address, "userId", "toAddress", at, "newsAt")
    SELECT DISTINCT ON (key) kind::"EventKind", key, "bugId"::int, "postingId"::int, "mailId"::int, text, by, address, "userId"::int, "toAddress",
      LEAST(at, now()), CASE WHEN "isSample" THEN now() ELSE LEAST(at, now()) END
    FROM (${found}) AS found(kind, key, "bugId", "postingId", "mailId", text, by, address, "userId", "toAddress", at, "isSample")
    -- Mail that arrives late can show where an earlier one belongs, or that a bug is older than it seemed.
    ON CONFLICT (key) DO UPDATE SET "postingId" = EXCLUDED."postingId", "toAddress" = EXCLUDED."toAddress",
      at = LEAST("Event".at, EXCLUDED.at), "newsAt" = LEAST("Event"."newsAt", EXCLUDED."newsAt")
    WHERE EXCLUDED.at < "Event".at OR ("Event"."postingId", "Event"."toAddress") IS DISTINCT FROM (EXCLUDED."postingId", EXCLUDED."toAddress")`;
}

const SENDER = Prisma.sql`COALESCE(NULLIF(m."fromName", ''), m."fromAddress"), m."fromAddress", NULL::int,
  (SELECT parent."fromAddress" FROM "Message" parent WHERE parent."messageId" = m."references"[cardinality(m."references")]
    AND parent."circleId" IS NOT DISTINCT FROM m."circleId"), m."sentAt", m."isSample"`;

export function recordSeriesEvents(db: Queryable, postingIds: number[]): Promise<void> {
  const these = Prisma.sql`"Posting" p JOIN "Series" s ON s.id = p."seriesId" AND p.id = ANY(${postingIds}::int[])`;
  return record(
    db,
    Prisma.sql`
    SELECT 'posted', 'posted ' || p.id, NULL::int, p.id, NULL::int, p.version::text, COALESCE(NULLIF(p."authorName", ''), p."authorAddress"),
      p."authorAddress", NULL::int, NULL::text, p."postedAt", s."isSample" FROM ${these}
    UNION ALL
    SELECT 'reviewed', 'reviewed ' || r.id, NULL, p.id, NULL, r.outcome::text, r."actorName", NULL, r."userId", NULL, r."createdAt", false
    FROM ${these} JOIN "Review" r ON r."postingId" = p.id
    UNION ALL
    SELECT 'ended', s.fate || ' ' || p.id, NULL, p.id, NULL, s.fate::text, '', NULL, NULL, NULL, COALESCE(s."fateAt", s."lastActivityAt"), s."isSample"
    FROM ${these} WHERE p.id = s."latestPostingId" AND s.fate <> 'unknown'`,
  );
}

export function recordCandidateEvents(db: Queryable, seriesIds: number[]): Promise<void> {
  return record(
    db,
    Prisma.sql`
    SELECT 'candidate', 'candidate ' || c."bugId" || ' ' || s.id, c."bugId", s.id, NULL, '',
      COALESCE(c."actorName", NULLIF(s."authorName", ''), s."authorAddress"), s."authorAddress", NULL, NULL, c."createdAt", s."isSample"
    FROM "Candidate" c JOIN "Series" s ON s.id = c."seriesId" WHERE s.id = ANY(${seriesIds}::int[]) AND s.kind = 'patches'`,
  );
}

/** From here on a suggested fix is news. */
const LIKELY_FIX = 0.5;

export function recordLikelyFixes(db: Queryable, bugIds: number[]): Promise<void> {
  return record(
    db,
    Prisma.sql`
    SELECT 'likely_fix', 'likely_fix ' || b.id || ' ' || p."seriesId", b.id, p."seriesId", NULL, '', '', NULL, NULL, NULL,
      GREATEST(p."postedAt", LEAST(b."firstSeenAt", (SELECT at FROM "Event" WHERE key = 'reported ' || b.id))), b."isSample"
    FROM "FixSuggestion" f JOIN "Bug" b ON b.id = f."bugId" JOIN "Patch" patch ON patch.id = f."patchId" JOIN "Posting" p ON p.id = patch."postingId"
    WHERE b.id = ANY(${bugIds}::int[]) AND f.probability >= ${LIKELY_FIX} AND p.kind = 'patches'
      AND NOT EXISTS (SELECT FROM "Candidate" WHERE "bugId" = b.id AND "seriesId" = p."seriesId")`,
  );
}

/** For mail that has its place. A reply in a bug's thread is that bug's, unless it answers a patch there. */
export async function recordReplies(db: Queryable, mailIds: number[]): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "Event" e WHERE "mailId" = ANY(${mailIds}::int[]) AND kind IN ('replied', 'approved')
      AND ("postingId" IS NULL) <> (SELECT "postingId" IS NULL FROM "Message" WHERE id = e."mailId")`;
  await record(
    db,
    Prisma.sql`
    SELECT CASE WHEN m.sender = 'reviewer' AND (m.summary ->> 'approves')::boolean THEN 'approved' ELSE 'replied' END,
      'replied ' || m.id, NULL::int, m."postingId", m.id, '', ${SENDER}
    FROM "Message" m WHERE m.id = ANY(${mailIds}::int[]) AND m.role = 'reply'
    UNION ALL
    SELECT 'replied', 'replied ' || m.id || ' ' || named."bugId", named."bugId", NULL, m.id, '', ${SENDER}
    FROM "Message" m, LATERAL (${bugsLinkedBy(Prisma.sql`m."references"`)}) named
    WHERE m.id = ANY(${mailIds}::int[]) AND m."postingId" IS NULL AND cardinality(m."references") > 0`,
  );
}

export function recordBugEvents(db: Queryable, bugIds: number[]): Promise<void> {
  const these = Prisma.sql`(SELECT * FROM "Bug" WHERE id = ANY(${bugIds}::int[]) AND "absorbedById" IS NULL) b`;
  return record(
    db,
    Prisma.sql`
    SELECT 'reported', 'reported ' || b.id, b.id, NULL::int, NULL::int, '', '', NULL::text, NULL::int, NULL::text,
      LEAST(b."firstSeenAt", (SELECT min("statedAt") FROM "Evidence" WHERE "bugId" = b.id AND b."reportCount" = 0)), b."isSample" FROM ${these}
    UNION ALL
    SELECT 'reproducer', 'reproducer ' || b.id, b.id, NULL, NULL, '', '', NULL, NULL, NULL, COALESCE(r."foundAt", b."lastSeenAt"), b."isSample"
    FROM ${these} JOIN "Reproducer" r ON r."bugId" = b.id
    UNION ALL
    SELECT 'decided', 'decided ' || d.id || ' ' || b.id, b.id, NULL, NULL, d.kind::text, d."actorName", NULL, d."userId", NULL, d."decidedAt", false
    FROM ${these} JOIN "DecisionBug" named ON named."bugId" = b.id AND named."isLead" AND named.side = 0 JOIN "Decision" d ON d.id = named."decisionId"`,
  );
}

export type Naming = { bugId: number; mailId: string; givesReproducer: boolean };

/** A bug that mail only names, as a monthly report or a bisection does, has no date. Its news is as old as that mail. */
export async function recordNamings(db: Queryable, namings: Naming[]): Promise<void> {
  if (namings.length === 0) return;
  await record(
    db,
    Prisma.sql`
    SELECT kind, kind || ' ' || b.id, b.id, NULL, NULL, '', '', NULL, NULL, NULL, min(m."sentAt"), b."isSample"
    FROM jsonb_to_recordset(${JSON.stringify(namings)}::jsonb) AS named("bugId" int, "mailId" text, "givesReproducer" boolean)
    JOIN "Bug" b ON b.id = named."bugId" AND b."reportCount" = 0 AND b."firstSeenAt" = b."createdAt"
    JOIN "Message" m ON m."messageId" = named."mailId"
    JOIN unnest(ARRAY['reported', 'reproducer']) AS kind ON kind = 'reported' OR named."givesReproducer"
    GROUP BY kind, b.id`,
  );
}

/** Patchwork's delegates who have an account here, each once for a posting. Returns those that are new. */
export function recordDelegations(
  db: Queryable,
  postingIds: number[],
): Promise<{ postingId: number; toUserIds: number[] }[]> {
  return db.$queryRaw`
    INSERT INTO "Event" (kind, key, "postingId", text, by, "toUserIds", at, "newsAt")
    SELECT DISTINCT ON (m."postingId", u.id) 'assigned'::"EventKind", 'delegated ' || m."postingId" || ' ' || u.id, m."postingId", u.name, 'Patchwork', ARRAY[u.id],
      LEAST(COALESCE(t."statedAt", m."sentAt"), now()), LEAST(COALESCE(t."statedAt", m."sentAt"), now())
    FROM "Message" m JOIN "PatchworkPatch" t USING ("messageId") JOIN "User" u ON t.delegate = ANY(u.addresses || u.email) AND u."removedAt" IS NULL
    WHERE m."postingId" = ANY(${postingIds}::int[]) AND m."circleId" IS NULL
    ON CONFLICT DO NOTHING RETURNING "postingId", "toUserIds"`;
}
