import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { drain, NO_WAITING, startFakeSite } from "@/lib/testing/fake-site";
import { locateThread, syncLoreThread } from "./lore-thread";
import { SiteClient } from "./site-client";

const CONFIGURED = "https://mirror.example/all/";

it.each([
  ["a-1@example.org", CONFIGURED],
  [" Message-ID: <a-1@example.org> ", CONFIGURED],
  ["https://patch.msgid.link/a-1@example.org", CONFIGURED],
  ["https://lore.example/netdev/a-1@example.org/T/#m12", "https://lore.example/netdev/"],
  ["https://lore.example/r/a-1%40example.org", "https://lore.example/all/"],
  ["https://lore.example/a-1@example.org/raw", "https://lore.example/all/"],
])("locates %s", (reference, inbox) => {
  expect(locateThread(reference, CONFIGURED)).toEqual({ inbox, messageId: "a-1@example.org" });
});

it.each(["", "frob", "https://lore.example/netdev/"])("refuses %j", (reference) => {
  expect(() => locateThread(reference, CONFIGURED)).toThrow("neither a Message-ID nor");
});

async function fetchThread(page: string | Uint8Array | number) {
  const site = await startFakeSite({ "/all/a%2Fb@example.org/t.mbox.gz": page });
  return drain(syncLoreThread(new SiteClient(`${site.address}/all`, NO_WAITING), "a/b@example.org"));
}

it("fetches the thread as a mailbox", async () => {
  const bytes = gzipSync("From mboxrd@z Thu Jan  1 00:00:00 1970\n");
  expect(await fetchThread(bytes)).toMatchObject([{ kind: "mailbox", bytes }]);
});

it.each([
  [404, "has no message <a/b@example.org>"],
  ["", "an empty page"],
  ["<html>Are you a robot?</html>", "not a mailbox"],
])("explains the answer %j", async (page, message) => {
  await expect(fetchThread(page)).rejects.toThrow(message);
});

it.each([
  ["https://lore.example/netdev/Yk/a+b/c@host/T/#u", "Yk/a+b/c@host"],
  ["https://lore.example/netdev/a@host/b/", "a@host/b"],
  ["https://lore.example/netdev/20260301.4711/raw", "20260301.4711"],
  ["https://patch.msgid.link/Yk/c@host", "Yk/c@host"],
  ["https://lkml.kernel.org/r/Yk/c@host", "Yk/c@host"],
  ["<20260301.4711>", "20260301.4711"],
])("reads the whole Message-ID of %s", (reference, messageId) => {
  expect(locateThread(reference, CONFIGURED).messageId).toBe(messageId);
});
