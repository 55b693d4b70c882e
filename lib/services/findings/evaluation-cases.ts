import type { Queryable } from "@/lib/db/client";
import { type FindingFilter, findingsWhere, STANDING_VERDICTS } from "./list-findings";

/** One JSON line for each AI finding that proved false: the patch, the claim not to make again, and why. */
export async function evaluationCases(db: Queryable, filter: FindingFilter): Promise<string> {
  const patchText = { select: { messageId: true, number: true, title: true, commitMessage: true, diff: true } };
  const findings = await db.finding.findMany({
    where: await findingsWhere(db, { ...filter, byAi: true, verdict: "false" }),
    include: {
      posting: {
        select: {
          ...{ rootMessageId: true, title: true, version: true, subsystems: true },
          series: { select: { isSample: true } },
          patches: { ...patchText, orderBy: { number: "asc" } },
        },
      },
      patch: { select: { messageId: true } },
      verdicts: STANDING_VERDICTS,
    },
    orderBy: { id: "asc" },
  });
  const cases = findings.map(({ posting: { patches, series, ...posting }, patch, verdicts: [verdict], ...finding }) => {
    const { text, detail, severity, findingClass, file, line, quote } = finding;
    return {
      id: finding.id,
      reviewer: finding.authorName,
      invented: series.isSample,
      posting,
      patches: patches.filter(({ messageId }) => !patch || messageId === patch.messageId),
      claim: { text, detail, severity, findingClass, file, line, quote },
      expected: "not_reported",
      explanation: verdict?.note ?? null,
      debunkedAt: verdict?.createdAt,
    };
  });
  return cases.map((one) => `${JSON.stringify(one)}\n`).join("");
}
