import { expect, test } from "vitest";
import { createToken } from "@/lib/services/access/tokens";
import { loadSample } from "@/lib/services/sample/sample-set";
import { type ApiCaller, apiWithToken } from "@/lib/testing/api";
import { bugIdOf } from "@/lib/testing/clusters";
import { testDatabase, testUser } from "@/lib/testing/database";
import type { Operation } from "./operation";
import { OPERATIONS } from "./operations";

const db = testDatabase();

/** Routes that answer with one file, which is only of use whole. */
const FILES = [
  "/ai-review/cases.jsonl",
  "/burden/series.csv",
  "/clusters.csv",
  "/clusters/{id}/candidates/{postingId}/patch",
  "/clusters/{id}/candidates/{postingId}/syz-test",
  "/clusters/{id}/reporter-reply",
  "/console-logs/{id}",
  "/cost-entries.csv",
  "/feeds/{secret}",
  "/guidance/{subsystem}/prompt.md",
  "/openapi.json",
  "/postings/{id}/desk-reply",
  "/postings/{id}/patches.mbox",
  "/postings/{id}/thread.mbox",
  "/reports/{id}/log",
  "/reports/{id}/source",
  "/reproducers/{id}/{part}",
  "/test-runs/{id}/log",
];

const BY_SUBSYSTEM = "one for each of the kernel's subsystems";
const BY_MODEL = "a summary, with one for each model or AI reviewer in use";
const FIXED = "a set that the code fixes";
const OF_CRASH = "part of one crash, whose size is limited";
const OF_POSTING = "fixed when a posting is sent";
const OF_TEAM = "one for each of the team's people or tokens";
const READERS = { userIds: OF_TEAM, tokenIds: OF_TEAM, users: OF_TEAM, tokens: OF_TEAM };

/** Why each list that is not paged cannot grow without bound, by the last part of its name. */
const BOUNDED: Record<string, Record<string, string>> = {
  "/account": { addresses: "at most 20", subsystems: BY_SUBSYSTEM },
  "/ai-review": {
    allReviewers: BY_MODEL,
    allSubsystems: BY_SUBSYSTEM,
    classes: FIXED,
    otherCurrencies: FIXED,
    reviewers: BY_MODEL,
    subsystems: "one for each AI reviewer and subsystem",
    unpricedModels: BY_MODEL,
  },
  "/burden": {
    allSubsystems: BY_SUBSYSTEM,
    costliest: "the first 8 of /burden/series",
    otherCurrencies: FIXED,
    periods: "they widen with the range, up to a year each",
    subsystems: BY_SUBSYSTEM,
    unpricedModels: BY_MODEL,
  },
  "/clusters/{id}": { subsystems: BY_SUBSYSTEM },
  "/clusters/{id}/compare/{otherId}": { reasons: FIXED, stacks: OF_CRASH, subsystems: BY_SUBSYSTEM },
  "/clusters/{id}/context": {
    guidance: BY_SUBSYSTEM,
    reports: "50; /bugs/{id}/reports has all",
    reproducers: "20; /clusters/{id}/reproducers has all",
    subsystems: BY_SUBSYSTEM,
  },
  "/clusters/{id}/fix": { branches: "one for each stable branch", steps: FIXED },
  "/clusters/{id}/likely-fixes": { items: "the 3 likeliest" },
  "/clusters/{id}/maintainers": { sections: "those that cover 5 files and the cluster's subsystems" },
  "/clusters/{id}/suggestions": { items: "the 5 likeliest" },
  "/clusters/{id}/visibility": READERS,
  "/drafting": { missing: FIXED },
  "/inbox": { subsystems: BY_SUBSYSTEM },
  "/lifetimes": { factors: FIXED, medians: "one for each subsystem and span" },
  "/maintainers": { sections: "those that cover at most 50 paths", subsystems: BY_SUBSYSTEM },
  "/models": { models: BY_MODEL },
  "/noise-frames": { frames: "at most 500 can be set" },
  "/postings/{id}/changes": { patches: OF_POSTING },
  "/postings/{id}/desk-check": { gates: FIXED, thresholdsOf: BY_SUBSYSTEM },
  "/postings/{id}/fate": {
    branches: "one for each stable branch",
    patches: OF_POSTING,
    related: "the first 200",
    steps: FIXED,
  },
  "/postings/{id}/patches": { patches: OF_POSTING },
  "/postings/{id}/price": { precedents: "the few most alike" },
  "/postings/{id}/reviews": { patchNumbers: OF_POSTING },
  "/reports/{id}": {
    altTitles: OF_CRASH,
    frames: OF_CRASH,
    locks: OF_CRASH,
    problems: OF_CRASH,
    stacks: OF_CRASH,
    syzbotTitles: OF_CRASH,
  },
  "/search": { clusters: "8; /clusters?q= has all", mail: "4", series: "5; /series?q= has all" },
  "/series/{id}": {
    likelyVersions: "from at most 300 postings",
    subsystems: BY_SUBSYSTEM,
    unknownSyzbotIds: OF_POSTING,
  },
  "/series/{id}/cost": { otherCurrencies: FIXED, subsystems: BY_SUBSYSTEM, unpricedModels: BY_MODEL },
  "/series/{id}/matches": { bugs: "the 3 likeliest", rivals: "the 3 likeliest, and those that people confirmed" },
  "/series/{id}/visibility": READERS,
  "/suggestions/record": { bands: FIXED },
  "/tests/{id}": { runs: "one for each of at most 50 bugs", steps: "three for each run" },
  "/threads/{id}": { bugIds: "those of one thread" },
  "/postings/{id}/comments": { comments: "at most 500" },
  "/reviews/{id}/replies": { replies: "one for each patch" },
};

type Json = Record<string, unknown>;
type List = { name: string; items: unknown[]; total: unknown };

/** A list within another's item counts as part of that item. */
function listsIn(reply: Json, prefix = ""): List[] {
  return Object.entries(reply).flatMap(([key, value]) => {
    if (!Array.isArray(value)) return value instanceof Object ? listsIn(value as Json, `${prefix}${key}.`) : [];
    const total = key === "items" ? reply.total : (reply.totals as Json | undefined)?.[key];
    return { name: `${prefix}${key}`, items: value, total: reply.perPage ? total : undefined };
  });
}

async function loadDesk() {
  await loadSample(db);
  const { token } = await createToken(db, await testUser(db, "admin"), { name: "test", role: "admin" });
  const api = apiWithToken(db, token);
  for (const baseVersion of [0, 1]) await api("PUT", "/guidance/net", { markdown: `Rule ${baseVersion}`, baseVersion });
  for (const model of ["alpha", "zeta"]) await api("POST", "/prices", { model, input: 1, output: 2 });
  const bugId = await bugIdOf(db, "lantern_peer_touch");
  const otherId = await bugIdOf(db, "lantern_queue_xmit");
  const postingId = (await db.candidate.findFirstOrThrow({ where: { bugId } })).seriesId;
  await db.testJob.create({ data: { id: bugId, bugId, postingId, actorName: "Ada" } });
  const reportId = (await db.report.findFirstOrThrow()).id;
  const mailId = (await db.message.findFirstOrThrow({ where: { role: "reply" } })).id;
  const reviewId = (await db.review.findFirstOrThrow()).id;
  const required: Json = { q: "lantern", paths: "net/core/dev.c", since: postingId };
  const addressOf = ({ path, input }: Operation): string => {
    const id = /^\/(series|postings)/.test(path) ? postingId : path.startsWith("/reports") ? reportId : bugId;
    const params: Json = {
      id: { threads: mailId, messages: mailId, reviews: reviewId }[path.split("/")[1] ?? ""] ?? id,
      otherId,
      subsystem: "net",
    };
    const query = Object.keys(required).filter((name) => input.shape[name]?.safeParse(undefined).success === false);
    const filled = path.replace(/\{(\w+)\}/g, (_, name) => String(params[name]));
    return `${filled}?${query.map((name) => `${name}=${required[name]}`).join("&")}`;
  };
  return { api, addressOf, bugId };
}

async function read(api: ApiCaller, address: string): Promise<Json> {
  const reply = await api("GET", address);
  expect(reply.status, address).toBe(200);
  return reply.json();
}

test("every list that a GET answers is paged, or is named as bounded", async () => {
  const { api, addressOf } = await loadDesk();
  const unpaged = new Set<string>();
  for (const operation of OPERATIONS.filter(({ method, path }) => method === "GET" && !FILES.includes(path))) {
    const address = addressOf(operation);
    const whole = listsIn(await read(api, address));
    const second = "page" in operation.input.shape ? listsIn(await read(api, `${address}&perPage=1&page=2`)) : whole;
    for (const { name, items, total } of second) {
      const all = whole.find((list) => list.name === name)?.items ?? [];
      if (total === undefined) unpaged.add(`${operation.path} ${name.split(".").at(-1)}`);
      else expect({ items, total }, `${address} ${name}`).toEqual({ items: all.slice(1, 2), total: all.length });
    }
    if (second === whole) continue;
    const totals = (lists: List[]) => lists.map(({ total }) => total);
    expect(totals(listsIn(await read(api, `${address}&page=999`))), `${address} past its end`).toEqual(totals(second));
  }
  const bounded = Object.entries(BOUNDED).flatMap(([path, lists]) =>
    Object.keys(lists).map((name) => `${path} ${name}`),
  );
  expect([...unpaged].sort()).toEqual(bounded.sort());
});

test("a list pages unasked, and reaches past what its panel shows", async () => {
  const { api, bugId } = await loadDesk();
  const run = { bugId, model: "acme", actorName: "Ada", status: "failed" } as const;
  await db.draftRun.createMany({ data: Array.from({ length: 12 }, () => run) });
  expect(await read(api, `/clusters/${bugId}/drafts`)).toMatchObject({
    items: { length: 12 },
    total: 12,
    perPage: 50,
  });
  const { candidates, ...rest } = await read(api, `/clusters/${bugId}/candidates`);
  expect(candidates).toHaveLength(2);
  expect(rest).toMatchObject({ page: 1, perPage: 50, totals: { candidates: 2 } });
});

test("the settings that the pages show read back as they were set", async () => {
  const { api } = await loadDesk();
  for (const [path, value] of [
    ["/settings/agent-limit", { limit: 7 }],
    ["/settings/public-reading", { enabled: true }],
  ] as const) {
    await api("PUT", path, value);
    expect(await read(api, path)).toEqual(value);
  }
  expect(await read(api, "/sample")).toEqual({ loaded: true });
});
