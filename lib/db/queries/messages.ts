import { MAIL_RULES_VERSION, type MailSummary } from "@/lib/series/summary";
import type { Message, MessageRole, Queryable } from "../client";

export type StoredSummary = { id: number; postingId: number | null; circleId: number | null; summary: MailSummary };

/** `namesakes` are the addresses that go by the same full name, its own among them. */
type Sender = { address: string; name: string; namesakes: string[] };

export function messageSummaries(db: Queryable, ids: number[]): Promise<StoredSummary[]> {
  return db.$queryRaw`SELECT id, "postingId", "circleId", summary FROM "Message" WHERE id = ANY(${ids}::int[])`;
}

/** Those whose name or address holds the text, by name. Each has the name in its last imported mail. */
export async function mailSenders(
  db: Queryable,
  text: string,
  { skip, take }: { skip: number; take: number },
): Promise<{ rows: Sender[]; total: number }> {
  const rows = await db.$queryRaw<(Sender & { total: number })[]>`
    WITH RECURSIVE known(address) AS (
      -- One step of the index for each sender, since a list has far more mail than senders.
      SELECT '' UNION ALL SELECT (SELECT min("fromAddress") FROM "Message" WHERE "fromAddress" > address) FROM known WHERE address IS NOT NULL
    ), senders AS (
      SELECT address,
        coalesce((SELECT "fromName" FROM "Message" WHERE "fromAddress" = address AND "fromName" <> '' ORDER BY id DESC LIMIT 1), '') AS name
      FROM known WHERE address <> ''
    ), named AS (
      SELECT *, CASE WHEN name LIKE '% %' THEN array_agg(address) OVER (PARTITION BY lower(name)) ELSE '{}' END AS namesakes FROM senders
    )
    SELECT *, count(*) OVER ()::int AS total FROM named WHERE strpos(lower(name || ' ' || address), lower(${text})) > 0
    ORDER BY lower(COALESCE(NULLIF(name, ''), address)), address LIMIT ${take} OFFSET ${skip}`;
  // A page past the end has no row to carry the total.
  const total = rows[0]?.total ?? (skip > 0 ? (await mailSenders(db, text, { skip: 0, take: 1 })).total : 0);
  return { rows, total };
}

/** `isSettled` is false while its place may still change. */
export type Placed = Pick<Message, "messageId" | "postingId" | "patchNumber"> & { isPart: boolean; isSettled: boolean };

export function placesOfMail(db: Queryable, messageIds: string[], circleId: number | null): Promise<Placed[]> {
  return db.$queryRaw`
    SELECT "messageId", "postingId", "patchNumber", (role <> 'reply') IS TRUE AS "isPart",
      NOT pending AND "rulesVersion" = ${MAIL_RULES_VERSION} AS "isSettled"
    FROM "Message" WHERE "messageId" = ANY(${messageIds}::text[]) AND "circleId" IS NOT DISTINCT FROM ${circleId}::int`;
}

type OutlineMail = {
  postingId: number;
  role: MessageRole;
  patchIndex: number | null;
  isRoot: boolean;
  summary: MailSummary;
};

/** The postings' cover letters and patches, in order, and the replies that say that they were applied. */
export function postingOutlines(db: Queryable, postingIds: number[]): Promise<OutlineMail[]> {
  return db.$queryRaw`
    SELECT p.id AS "postingId", m.role::text, m."patchNumber" AS "patchIndex", m."messageId" = p."rootMessageId" AS "isRoot", m.summary
    FROM "Posting" p, LATERAL (
      SELECT * FROM "Message" WHERE "postingId" = p.id AND role IN ('cover', 'patch')
      UNION ALL SELECT * FROM "Message" WHERE "messageId" = p."appliedMessageId") m
    WHERE p.id = ANY(${postingIds}::int[]) ORDER BY m."patchNumber"`;
}
