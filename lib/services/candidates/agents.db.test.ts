import { expect, test } from "vitest";
import { apiAs } from "@/lib/testing/api";
import { demoCluster, demoDiff, submitted } from "@/lib/testing/candidates";
import { syzbotIdOf } from "@/lib/testing/crash-logs";
import { testDatabase } from "@/lib/testing/database";

const db = testDatabase();
const attempt = (number: number) => ({
  title: "demo: fix a use after free",
  patch: demoDiff("demo_poll", `step(${number});`),
});
const postingOf = (path: string) => Number(path.split("/").at(-1));

test("the context holds reports, stacks, reproducers, guidance and what reviewers said", async () => {
  const id = await demoCluster(db);
  const [agent, maintainer] = [await apiAs(db, "agent"), await apiAs(db, "maintainer")];
  await db.reproducer.create({
    data: {
      bugId: id,
      contentHash: "a",
      language: "c",
      text: "int main;",
      kernelCommit: "abc1234",
      configText: "CONFIG_KASAN=y",
    },
  });
  await db.guidance.createMany({
    data: [1, 2].map((version) => ({ subsystem: "net", version, markdown: `Rule ${version}`, actorName: "A" })),
  });
  const path = await submitted(agent, id, attempt(1));
  expect((await agent("POST", `${path}/verdicts`, { verdict: "plausible" })).status).toBe(403);
  await maintainer("POST", `${path}/verdicts`, { verdict: "helpful", note: "Look at the free." });

  const context = await (await agent("GET", `/clusters/${id}/context`)).json();
  expect(context.reports[0].stacks.map(({ kind }: { kind: string }) => kind)).toEqual(["crash", "allocation", "free"]);
  expect(context).toMatchObject({
    cluster: { status: "open" },
    reproducers: [{ text: "int main;", kernelCommit: "abc1234", configText: "CONFIG_KASAN=y" }],
    guidance: [{ markdown: "Rule 2" }],
    candidates: [{ verdicts: [{ verdict: "helpful", note: "Look at the free." }] }],
    lineage: expect.any(Object),
    submissionsLeft: 3,
  });
});

test("the limit holds under parallel requests, counts versions, and a verdict frees a place", async () => {
  const id = await demoCluster(db);
  const agent = await apiAs(db, "agent");
  const first = await submitted(agent, id, attempt(0));
  const replies = await Promise.all(
    [1, 2, 3, 4].map((number) => agent("POST", `/clusters/${id}/candidates`, attempt(number))),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 429, 429]);
  expect(await db.series.count()).toBe(3);

  const next = { ...attempt(5), previousPostingId: postingOf(first) };
  expect((await agent("POST", `/clusters/${id}/candidates`, next)).status).toBe(429);
  await (await apiAs(db, "maintainer"))("POST", `${first}/verdicts`, { verdict: "incorrect" });
  await submitted(agent, id, next);
  expect([await db.series.count(), await db.posting.count()]).toEqual([3, 4]);
});

test("a repeated submission adds nothing", async () => {
  const id = await demoCluster(db);
  const agent = await apiAs(db, "agent");
  const body = { ...attempt(1), cost: { inputTokens: 10, money: 0.125 }, testRuns: [{ runs: 3, crashes: 0 }] };
  const path = await submitted(agent, id, body);
  expect(await submitted(agent, id, body)).toBe(path);
  for (const added of [true, false]) {
    expect(await (await agent("POST", `${path}/costs`, { money: "1.500", key: "build" })).json()).toEqual({ added });
  }
  expect((await db.costEntry.findMany({ orderBy: { id: "asc" } })).map(({ moneyMicros }) => moneyMicros)).toEqual([
    125_000n,
    1_500_000n,
  ]);
  expect(await db.testRun.count()).toBe(1);
});

test("an agent cannot add to another's candidate, sign for anyone or reach another cluster through trailers", async () => {
  const [id, otherId] = [await demoCluster(db), await demoCluster(db, "demo_other")];
  const [agent, rival] = [await apiAs(db, "agent"), await apiAs(db, "agent")];
  const head = `From ${"1".repeat(40)} Mon Sep 17 00:00:00 2001\nFrom: A <a@example.org>\nSubject: [PATCH] demo: mend it\n\nWhy.\n\n`;
  const trailers = `Reported-by: syzbot+${syzbotIdOf("demo_other")}@syzkaller.appspotmail.com\nSigned-off-by: A <a@example.org>\n---\n`;
  const path = await submitted(agent, id, { patch: head + trailers + demoDiff("demo_poll", "mend();"), model: "m" });
  expect(await db.patch.findFirst()).toMatchObject({
    title: "demo: mend it",
    commitMessage: "Why.\n\nAssisted-by: LLM",
  });
  expect(await db.candidate.count({ where: { bugId: otherId } })).toBe(0);
  expect((await rival("POST", `${path}/test-runs`, { builds: false })).status).toBe(403);
  expect((await rival("POST", `${path}/costs`, { money: "1" })).status).toBe(403);
  expect(
    (await rival("POST", `/clusters/${id}/candidates`, { ...attempt(1), previousPostingId: postingOf(path) })).status,
  ).toBe(403);
});

test.each([
  [{ patch: "Just free it later." }, "holds no diff"],
  [{ patch: demoDiff("f", "a;", "b;").replace("+\tb;\n", "") }, "is damaged"],
  [{ testRuns: [{ runs: 2, crashes: 3 }] }, "crashes cannot be more than runs"],
  [{ testRuns: [{ runs: 2 }] }, "must be given together"],
  [{ testRuns: [{ builds: false, runs: 2, crashes: 0 }] }, "does not apply or build"],
  [{ testRuns: [{ builds: true, bugId: 2_000_000 }] }, "is not in cluster"],
  [{ cost: { tokens: 5 } }, "tokens"],
  [{ cost: { money: "-3" } }, "negative"],
])("refuses %j and stores nothing", async (fields, expected) => {
  const id = await demoCluster(db);
  const reply = await (await apiAs(db, "agent"))("POST", `/clusters/${id}/candidates`, { ...attempt(1), ...fields });
  expect([reply.status, await db.posting.count()]).toEqual([400, 0]);
  expect(await reply.text()).toContain(expected);
});

test("an agent can neither make a fix pending nor bring back a patch that a maintainer detached", async () => {
  const id = await demoCluster(db);
  const agent = await apiAs(db, "agent");
  const body = {
    ...attempt(1),
    commitMessage: `See https://syzkaller.appspot.com/bug?extid=${syzbotIdOf("demo_poll")} for the crash.`,
  };
  const path = await submitted(agent, id, body);
  expect((await db.cluster.findUnique({ where: { id } }))?.status).toBe("open");
  await (await apiAs(db, "maintainer"))("DELETE", path);
  expect((await agent("POST", `/clusters/${id}/candidates`, body)).status).toBe(409);
  expect(await db.candidate.count()).toBe(0);
});
