import { expect, it } from "vitest";
import { drain, type FakeSite, NO_WAITING, startFakeSite } from "@/lib/testing/fake-site";
import { SAMPLE_BUG, sampleBugJson, sampleReport } from "@/lib/testing/syzbot-samples";
import { SiteClient } from "./site-client";
import { syncSyzbot } from "./syzbot-sync";

const OPEN = "/upstream?json=1&label=subsystems:net";
const FIRST = { title: `${SAMPLE_BUG.title} (2)`, link: `/bug?extid=${SAMPLE_BUG.extid}` };
const SECOND = { title: "WARNING in frob_open", link: "/bug?extid=22222222222222222222" };
const page = ({ link }: { link: string }) => `${link}&json=1`;
const list = (...Bugs: unknown[]) => ({ version: 1, Bugs: Bugs.length ? Bugs : null });

function startDashboard() {
  return startFakeSite({
    [OPEN]: list(FIRST, SECOND),
    [page(FIRST)]: sampleBugJson(),
    [page(SECOND)]: sampleBugJson({ id: "2".repeat(40), crashes: [] }),
    "/text?tag=CrashReport&x=5": sampleReport(),
  });
}

function sync(site: FakeSite, checkpoints = new Map<string, string>(), day = 1) {
  site.requests.length = 0;
  const scope = { namespace: "upstream", subsystem: "net", lists: ["open" as const] };
  const now = new Date(Date.UTC(2026, 3, day));
  return drain(syncSyzbot(new SiteClient(site.address, NO_WAITING), scope, checkpoints, now), checkpoints);
}

it("reads each listed bug with one report, under the list's title", async () => {
  const [first] = await sync(await startDashboard());
  expect(first).toMatchObject({
    record: {
      title: FIRST.title,
      outsideIds: [{ id: SAMPLE_BUG.extid }, { id: SAMPLE_BUG.id }, {}],
      logs: [{ bytes: Buffer.from(sampleReport()), kernelCommit: "aaaa1111bbbb" }],
      evidence: [{ kind: "subsystems", subsystems: ["net"] }],
    },
  });
});

it("resumes where an outage stopped it, and then asks only for the list", async () => {
  const site = await startDashboard();
  const checkpoints = new Map<string, string>();
  const healthy = site.pages[page(SECOND)]!;
  site.pages[page(SECOND)] = 429;
  await expect(sync(site, checkpoints)).rejects.toMatchObject({ code: "rate_limited" });
  site.pages[page(SECOND)] = healthy;
  await sync(site, checkpoints);
  expect(site.requests).toEqual([OPEN, page(SECOND)]);
  await sync(site, checkpoints);
  expect(site.requests).toEqual([OPEN]);
});

it("reads open bugs again after a day, without their reports", async () => {
  const site = await startDashboard();
  const checkpoints = new Map<string, string>();
  await sync(site, checkpoints);
  await sync(site, checkpoints, 2);
  expect(site.requests).toEqual([OPEN, page(FIRST), page(SECOND)]);
});

it("asks why a bug left the list, and notices when it comes back", async () => {
  const site = await startDashboard();
  const checkpoints = new Map<string, string>();
  await sync(site, checkpoints);
  site.pages[OPEN] = list(SECOND);
  site.pages[page(FIRST)] = sampleBugJson({ status: "closed as dup on 2026/03/09 10:00" });
  expect(await sync(site, checkpoints)).toMatchObject([
    { record: { evidence: [{ kind: "closed", reason: "duplicate" }] } },
  ]);
  site.pages[OPEN] = list(FIRST, SECOND);
  site.pages[page(FIRST)] = sampleBugJson();
  expect(await sync(site, checkpoints)).toMatchObject([{ record: { evidence: [{ kind: "reopened" }, {}] } }]);
});

it("goes past a bug whose page is broken, and tries it again next time", async () => {
  const site = await startDashboard();
  const checkpoints = new Map<string, string>();
  site.pages[page(FIRST)] = 500;
  expect((await sync(site, checkpoints)).map(({ kind }) => kind)).toEqual(["rejection", "bug"]);
  site.pages[page(FIRST)] = sampleBugJson();
  expect(await sync(site, checkpoints)).toMatchObject([{ record: { title: FIRST.title } }]);
});

it("takes an empty list for no bugs", async () => {
  expect(await sync(await startFakeSite({ [OPEN]: list() }))).toEqual([]);
});

it("reports bad entries and links to another host, and reads the rest", async () => {
  const other = await startFakeSite();
  const site = await startDashboard();
  site.pages[OPEN] = list({ title: "no link" }, { ...SECOND, link: other.address + SECOND.link }, FIRST);
  site.pages[page(FIRST)] = sampleBugJson({ crashes: [{ "crash-report-link": `${other.address}/text` }] });
  expect((await sync(site)).map(({ kind }) => kind)).toEqual(["rejection", "rejection", "bug", "rejection"]);
  expect(other.requests).toEqual([]);
});
