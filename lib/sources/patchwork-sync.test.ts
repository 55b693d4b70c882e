import type { ServerResponse } from "node:http";
import { expect, it } from "vitest";
import { drain, type FakeSite, NO_WAITING, startFakeSite } from "@/lib/testing/fake-site";
import { syncPatchwork } from "./patchwork-sync";
import { SiteClient } from "./site-client";

const pageLinkingTo = (next: string, rows: object[]) => (response: ServerResponse) =>
  response.writeHead(200, { link: `<${next}>; rel="next", </api/series/>; rel="first"` }).end(JSON.stringify(rows));

function startPatchwork() {
  return startFakeSite({
    "/api/projects/frob/": { id: 1 },
    "/api/events/": [{ id: 50, date: "2026-03-05T10:00:00", payload: {} }],
    "/api/series/": pageLinkingTo("/api/series/?page=2", [{ id: 1 }]),
    "/api/series/?page=2": pageLinkingTo("/api/series/?page=3", []),
    "/api/series/?page=3": [{ id: 2 }],
    "/api/series/1/": { id: 1, cover_letter: { id: 10 }, patches: [{ id: 11 }] },
    "/api/series/2/": { id: 2, cover_letter: null, patches: [] },
    "/api/covers/10/": { id: 10 },
    "/api/covers/10/comments/": [],
    "/api/patches/11/": { id: 11, state: "new" },
    "/api/patches/11/comments/": [{ id: 20 }],
    "/api/patches/11/checks/": [{ id: 30 }],
  });
}

function sync(site: FakeSite, checkpoints = new Map<string, string>(), project = "frob") {
  site.requests.length = 0;
  const client = new SiteClient(site.address, NO_WAITING);
  return drain(syncPatchwork(client, { project, since: "2026-03-01" }, checkpoints), checkpoints);
}

it("reads every page, an empty one included, with each patch's comments and checks", async () => {
  expect(await sync(await startPatchwork())).toMatchObject([
    { object: { id: 10 } },
    { object: { id: 11 }, comments: [{ id: 20 }], checks: [{ id: 30 }] },
    { object: { id: 1 } },
    { object: { id: 2 } },
  ]);
});

it("later reads only what events have touched, and that once", async () => {
  const site = await startPatchwork();
  const checkpoints = new Map<string, string>();
  await sync(site, checkpoints);
  site.pages["/api/patches/11/"] = { id: 11, state: "accepted" };
  site.pages["/api/events/"] = [
    { id: 53, date: "2026-03-06T12:00:00", payload: { patch: { id: 11 } } },
    { id: 52, date: "2026-03-06T11:00:00", payload: { patch: { id: 11 } } },
    { id: 51, date: "2026-03-06T10:00:00", payload: { patch: { id: 3, date: "2025-01-01T00:00:00" } } },
  ];
  expect(await sync(site, checkpoints)).toMatchObject([{ object: { state: "accepted" } }]);
  expect(site.requests[1]).toContain("since=2026-03-05T10:00:00");
  expect(await sync(site, checkpoints)).toEqual([]);
  expect(site.requests[1]).toContain("since=2026-03-06T12:00:00");
});

it("resumes after an outage", async () => {
  const site = await startPatchwork();
  const checkpoints = new Map<string, string>();
  site.pages["/api/series/2/"] = 502;
  await expect(sync(site, checkpoints)).rejects.toThrow("status 502");
  site.pages["/api/series/2/"] = { id: 2, patches: [] };
  expect(await sync(site, checkpoints)).toMatchObject([{ object: { id: 2 } }]);
});

it("reports a deleted patch and goes on", async () => {
  const site = await startPatchwork();
  site.pages["/api/patches/11/"] = 404;
  expect((await sync(site)).map(({ kind }) => kind)).toEqual(["patchwork", "rejection", "patchwork", "patchwork"]);
});

it("names a project that does not exist", async () => {
  await expect(sync(await startPatchwork(), new Map(), "nope")).rejects.toThrow('has no project "nope"');
});

it("does not follow a next page to another host", async () => {
  const [site, other] = [await startPatchwork(), await startFakeSite()];
  site.pages["/api/series/"] = pageLinkingTo(`${other.address}/api/series/?page=2`, []);
  await expect(sync(site)).rejects.toThrow("was not followed");
  expect(other.requests).toEqual([]);
});
