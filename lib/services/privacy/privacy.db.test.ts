import { beforeEach, expect, test } from "vitest";
import { type ApiCaller, apiAs } from "@/lib/testing/api";
import { inconsistencies } from "@/lib/testing/consistency";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { testDatabase } from "@/lib/testing/database";
import { mboxText, sampleDiff } from "@/lib/testing/mail";

const db = testDatabase();

let [owner, other]: ApiCaller[] = [];
let otherTokenId = 0;

beforeEach(async () => {
  [owner, other] = [await apiAs(db, "maintainer"), await apiAs(db, "maintainer")];
  otherTokenId = (await db.apiToken.findFirstOrThrow({ orderBy: { id: "desc" } })).id;
});

const json = async (reply: Promise<Response>) => (await reply).json();
const status = async (reply: Promise<Response>) => (await reply).status;
const importing = (api: ApiCaller, text: string, visibility = "team") =>
  json(api("POST", `/reports?visibility=${visibility}`, text));
const bugOf = async (text: string, visibility?: string) => (await importing(owner, text, visibility)).bugIds[0];
const hide = (path: string, more = {}) => owner("PUT", `${path}/visibility`, { visibility: "private", ...more });
const titles = async (api: ApiCaller, list: string) =>
  (await json(api("GET", list))).items.map(({ title }: { title: string }) => title).sort();

test("a private cluster is for admins, its owner and those added, and only the first two can change that", async () => {
  const path = `/clusters/${await bugOf(useAfterFreeLog("alpha"))}`;
  await hide(path);
  const admin = await apiAs(db, "admin");
  expect(await Promise.all([owner, admin, other].map((api) => status(api("GET", path))))).toEqual([200, 200, 404]);
  await hide(path, { tokenIds: [otherTokenId] });
  expect(await status(other("GET", path))).toBe(200);
  expect(await status(other("PUT", `${path}/visibility`, { visibility: "team" }))).toBe(403);
  await hide(path, { tokenIds: [] });
  expect(await status(other("GET", path))).toBe(404);
  await admin("PUT", `${path}/visibility`, { visibility: "team" });
  expect(await status(other("GET", path))).toBe(200);
});

test("adding someone to one bug of a private import shows them no other", async () => {
  const { bugIds } = await importing(owner, bugLines([{ name: "alpha" }, { name: "beta" }]), "private");
  await hide(`/clusters/${bugIds[0]}`, { tokenIds: [otherTokenId] });
  expect(await titles(other, "/clusters")).toEqual(["KASAN: slab-use-after-free Read in alpha"]);
  expect((await json(other("GET", "/imports"))).total).toBe(0);
});

test("the next crash of a private bug joins it, and tells its importer nothing", async () => {
  const id = await bugOf(useAfterFreeLog("alpha"));
  await hide(`/clusters/${id}`);
  expect(await importing(other, useAfterFreeLog("alpha", { pid: 9 }))).toMatchObject({ added: 1, bugIds: [] });
  expect(await bugOf(useAfterFreeLog("alpha", { pid: 10 }), "private")).toBe(id);
  expect(await titles(other, "/clusters")).toEqual([]);
  expect((await json(owner("GET", `/clusters/${id}`))).reportCount).toBe(3);
});

test("a private crash never enters a bug of the team's, in either order", async () => {
  const secret = await bugOf(useAfterFreeLog("alpha", { pid: 9 }), "private");
  const open = await bugOf(bugLines([{ name: "alpha" }]));
  expect(await bugOf(useAfterFreeLog("alpha", { pid: 10 }), "private")).toBe(secret);
  const named = await importing(
    owner,
    bugLines([{ name: "alpha", report: useAfterFreeLog("alpha", { pid: 11 }) }]),
    "private",
  );
  expect(named).toMatchObject({ added: 0, rejected: 1, rejections: [{ reason: expect.stringContaining(`#${open}`) }] });
  expect((await json(other("GET", `/clusters/${open}`))).reportCount).toBe(1);
  expect(await inconsistencies(db)).toEqual([]);
});

test("a merge is refused until the same people see both, and an undo joins nothing across that line", async () => {
  const [one, two] = [await bugOf(useAfterFreeLog("alpha")), await bugOf(useAfterFreeLog("beta"))];
  await hide(`/clusters/${one}`);
  const merge = () => owner("POST", `/clusters/${one}/same`, { otherId: two });
  expect(await status(merge())).toBe(409);
  await hide(`/clusters/${two}`, { tokenIds: [otherTokenId] });
  expect(await status(merge())).toBe(409);
  await hide(`/clusters/${two}`, { tokenIds: [] });
  expect(await status(merge())).toBe(200);
  const { decisionId } = await json(owner("POST", `/clusters/${one}/split`, { bugIds: [two] }));
  await owner("PUT", `/clusters/${two}/visibility`, { visibility: "team" });
  await owner("POST", `/decisions/${decisionId}/undo`, {});
  expect(await json(other("GET", `/clusters/${two}`))).toMatchObject({
    bugCount: 1,
    title: expect.stringMatching(/beta$/),
  });
  expect((await json(other("GET", `/clusters/${two}/decisions`))).total).toBe(0);
});

test("a log that holds a private crash cannot be downloaded through its other crash", async () => {
  const { bugIds } = await importing(owner, useAfterFreeLog("alpha") + useAfterFreeLog("beta"));
  await hide(`/clusters/${bugIds[0]}`);
  const { id } = await db.report.findFirstOrThrow({ where: { bugId: bugIds[1] } });
  expect(await Promise.all([owner, other].map((api) => status(api("GET", `/reports/${id}/log`))))).toEqual([200, 403]);
});

test("patches attached to a cluster go with it, before and after it is made private", async () => {
  const clusterId = await bugOf(useAfterFreeLog("alpha"));
  const attach = (title: string) =>
    owner("POST", "/series", { clusterId, title, text: sampleDiff(`net/${title}.c`, title) });
  await attach("before");
  await hide(`/clusters/${clusterId}`);
  await attach("after");
  expect(await titles(other, "/series")).toEqual([]);
  await owner("PUT", `/clusters/${clusterId}/visibility`, { visibility: "team" });
  expect(await titles(other, "/series")).toEqual(["after", "before"]);
});

test("a private series takes its versions and later replies along, and comes back whole", async () => {
  await importing(
    owner,
    mboxText([
      { id: "v1", subject: "[PATCH] widget: fix" },
      { id: "v2", subject: "[PATCH v2] widget: fix", hour: 9 },
    ]),
  );
  const { id } = await db.series.findFirstOrThrow();
  await hide(`/series/${id}`);
  await importing(other, mboxText([{ id: "r", subject: "Re: [PATCH v2] widget: fix", under: ["v2"], hour: 10 }]));
  expect(await status(other("GET", `/series/${id}`))).toBe(404);
  expect(await db.message.count({ where: { circleId: null } })).toBe(0);
  await owner("PUT", `/series/${id}/visibility`, { visibility: "team" });
  expect(await json(other("GET", `/series/${id}`))).toMatchObject({ postingCount: 2, replyCount: 1 });
});

test("drafting asks before it sends a private bug to a model", async ({ onTestFinished }) => {
  const settings = { OOPSDESK_MODEL: "acme", OOPSDESK_MODEL_URL: "http://model.invalid/v1", OOPSDESK_KERNEL_TREE: "." };
  Object.assign(process.env, settings);
  onTestFinished(() => Object.keys(settings).forEach((name) => void delete process.env[name]));
  const path = `/clusters/${await bugOf(useAfterFreeLog("alpha"))}`;
  await owner("POST", `${path}/drafts`, {});
  await hide(path);
  expect((await db.draftRun.findFirstOrThrow()).status).toBe("failed");
  expect(await status(owner("POST", `${path}/drafts`, {}))).toBe(409);
  expect(await status(owner("POST", `${path}/drafts`, { sendPrivate: true }))).toBe(200);
});
