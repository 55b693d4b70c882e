import type { Database } from "@/lib/db/client";
import type { Inventor } from "./invent";

/** By name. Each call gives another request of that kind. */
export type Requests = Record<string, () => [path: string, body?: string]>;

const FIXED_PAGES = `
  / /?tab=new /?tab=duplicates /?tab=waiting /?tab=unsure /clusters /clusters?status=all&sort=reports&page=20 /compare
  /compare/record /lifetimes /series /burden /burden/series /burden/brief /ai-review /ai-review/findings /models /import
  /settings /settings/addresses /settings/audit /settings/costs /settings/desk-check /settings/encoder /settings/guidance
  /settings/parsing /settings/tokens /settings/trees /settings/users /burden/subsystems/all /series?state=waiting`;

/** The pages that add up every series, and keep their results until something changes. */
export const KEPT_REPORTS = ["/burden", "/burden/series", "/ai-review", "/models"];

function inTurn(rows: { id: number }[]): () => number | undefined {
  let turn = 0;
  return () => rows[(turn++ * 7919) % rows.length]?.id;
}

export async function readsOf(db: Database, inventor: Inventor): Promise<Requests> {
  const cluster = inTurn(await db.cluster.findMany({ select: { id: true } }));
  const series = inTurn(await db.series.findMany({ select: { id: true } }));
  const mail = inTurn(await db.message.findMany({ select: { id: true }, take: 1000 }));
  const busiest = await db.cluster.findFirstOrThrow({ orderBy: { reportCount: "desc" } });
  const subsystem = (): string => inventor.pickBug().subsystem;
  const frame = (): string | undefined => inventor.pickBug().callers[0];
  const fixed = FIXED_PAGES.trim().split(/\s+/);
  return {
    ...Object.fromEntries(fixed.map((path) => [path, () => [path]])),
    "/clusters?subsystem=NAME": () => [`/clusters?subsystem=${subsystem()}`],
    "/clusters?q=FUNCTION": () => [`/clusters?q=${frame()}`],
    "/clusters?q=COMMON_WORD": () => ["/clusters?q=kasan"],
    "/clusters/ID": () => [`/clusters/${cluster()}`],
    "/clusters/ID, most reports": () => [`/clusters/${busiest.id}`],
    "/lifetimes?subsystem=NAME": () => [`/lifetimes?subsystem=${subsystem()}`],
    "/burden?subsystem=NAME": () => [`/burden?subsystem=${subsystem()}`],
    "/series?q=FUNCTION": () => [`/series?q=${frame()}`],
    "/series/ID": () => [`/series/${series()}`],
    "/series/ID?tab=cost": () => [`/series/${series()}?tab=cost`],
    "/series/ID?tab=discussion": () => [`/series/${series()}?tab=discussion`],
    "/series/ID?tab=changes": () => [`/series/${series()}?tab=changes`],
    "/mail/ID": () => [`/mail/${mail()}`],
    "search for a function": () => [`/api/v1/search?q=${frame()}`],
    "search for a title": () => [`/api/v1/search?q=use-after-free+${inventor.pickBug().name}`],
    "search for a common word": () => ["/api/v1/search?q=kasan"],
    "suggestions for a crash": () => [
      "/api/v1/duplicates/nearest",
      JSON.stringify({ text: inventor.report(inventor.pickBug()) }),
    ],
  };
}

/** A new report, a new cost and a decision about a cluster. */
export async function writesOf(db: Database, inventor: Inventor): Promise<Requests> {
  const posting = inTurn(await db.posting.findMany({ select: { id: true } }));
  const cluster = inTurn(await db.cluster.findMany({ select: { id: true } }));
  return {
    report: () => ["/api/v1/reports", `${inventor.report(inventor.pickBug())}${Math.random()}\n`],
    cost: () => [`/api/v1/postings/${posting()}/cost-entries`, JSON.stringify({ activity: "review", minutes: 5 })],
    decision: () => [
      "/api/v1/clusters/changes",
      JSON.stringify({ ids: [cluster()], action: "subsystems", subsystems: ["net"] }),
    ],
  };
}
