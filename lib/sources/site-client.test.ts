import type { ServerResponse } from "node:http";
import { describe, expect, it } from "vitest";
import { inTurn, NO_WAITING, startFakeSite } from "@/lib/testing/fake-site";
import { parseSiteAddress, SiteClient } from "./site-client";

const redirectTo = (location: string) => (response: ServerResponse) => response.writeHead(302, { location }).end();
const cutOff = (response: ServerResponse) => {
  response.writeHead(200, { "content-length": 100 }).write('{"a":', () => response.destroy());
};

describe("SiteClient", () => {
  it.each([
    ["a server error", 503],
    ["throttling", 429],
    ["a connection that breaks in the body", cutOff],
    ["JSON that stops short", '{"a":'],
    ["an empty page", ""],
  ])("tries again after %s", async (_, failure) => {
    const site = await startFakeSite({ "/a": inTurn(failure, { a: 1 }) });
    expect((await new SiteClient(site.address, NO_WAITING).getJson("a")).json).toEqual({ a: 1 });
    expect(site.requests).toHaveLength(2);
  });

  it("gives up on a site that never answers", async () => {
    const site = await startFakeSite({ "/a": () => {} });
    const client = new SiteClient(site.address, { ...NO_WAITING, timeoutMs: 30 });
    await expect(client.get("a")).rejects.toThrow("did not answer within 0.03 s (tried 3 times)");
  });

  it.each([
    [404, "not_found"],
    [403, "forbidden"],
    ["<html>Sign in</html>", "invalid_input"],
  ])("does not repeat a request answered with %s", async (page, code) => {
    const site = await startFakeSite({ "/a": page });
    await expect(new SiteClient(site.address, NO_WAITING).getJson("a")).rejects.toMatchObject({ code });
    expect(site.requests).toHaveLength(1);
  });

  it("waits as long as Retry-After asks, and can be stopped while it waits", async () => {
    const site = await startFakeSite({
      "/a": (response: ServerResponse) => response.writeHead(429, { "retry-after": "120" }).end(),
    });
    const stop = new AbortController();
    const notices: string[] = [];
    const onRetry = (notice: string) => {
      notices.push(notice);
      stop.abort();
    };
    const client = new SiteClient(site.address, { ...NO_WAITING, signal: stop.signal, onRetry });
    await expect(client.get("a")).rejects.toMatchObject({ name: "AbortError" });
    expect(notices).toEqual([`${site.address}/a answered with status 429; trying again in 120 s.`]);
  });

  it("ends the run when asked to stay away for long", async () => {
    const site = await startFakeSite({
      "/a": (response: ServerResponse) => response.writeHead(429, { "retry-after": "3600" }).end(),
    });
    await expect(new SiteClient(site.address, NO_WAITING).get("a")).rejects.toThrow("asked us to wait 60 minutes");
  });

  it("holds a request back until the interval has passed", async () => {
    const site = await startFakeSite({ "/a": "one" });
    const stop = new AbortController();
    const client = new SiteClient(site.address, { intervalMs: 600_000, signal: stop.signal });
    await client.get("a");
    const second = client.get("a").catch((error) => error.name);
    await new SiteClient(site.address).get("a?from=another");
    stop.abort();
    expect(await second).toBe("AbortError");
    expect(site.requests).toEqual(["/a", "/a?from=another"]);
  });

  it("follows a redirect on its own host, but not for ever", async () => {
    const site = await startFakeSite({ "/a": redirectTo("/b"), "/b": "here", "/loop": redirectTo("/loop") });
    const client = new SiteClient(site.address, NO_WAITING);
    expect((await client.get("a")).bytes.toString()).toBe("here");
    await expect(client.get("loop")).rejects.toThrow("redirects more than 5 times");
  });

  it("follows no link or redirect to another host or port", async () => {
    const other = await startFakeSite({ "/": "elsewhere" });
    const site = await startFakeSite({ "/a": redirectTo(other.address) });
    const client = new SiteClient(site.address, NO_WAITING);
    for (const link of ["a", other.address, other.address.replace("http:", "")]) {
      await expect(client.get(link)).rejects.toThrow("was not followed");
    }
    expect(other.requests).toEqual([]);
  });

  it("never drops from https to http", () => {
    const client = new SiteClient("https://site.example/base");
    expect(client.resolve("http://site.example/next").href).toBe("https://site.example/next");
    expect(client.resolve("page").href).toBe("https://site.example/base/page");
    expect(() => client.resolve("https://site.example@other.example/")).toThrow("leaves site.example");
  });
});

it.each(["site.example", "ftp://site.example", "https://name:secret@site.example"])(
  "refuses the address %s",
  (address) => {
    expect(() => parseSiteAddress(address)).toThrow(/address/);
  },
);
