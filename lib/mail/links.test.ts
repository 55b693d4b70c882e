import { expect, test } from "vitest";
import { messageIdInLink, readLinks } from "./links";

test.each([
  ["https://lore.kernel.org/netdev/Z/a+b@host/T/#u", "Z/a+b@host"],
  ["https://lore.kernel.org/r/1-a%40host.", "1-a@host"],
  ["https://patch.msgid.link/Y/c@host", "Y/c@host"],
  ["https://patchwork.kernel.org/project/netdevbpf/patch/2-a@host/", "2-a@host"],
])("%s names %s", (link, id) => {
  expect([readLinks(`See ${link} for more`), messageIdInLink(link)]).toEqual([[id], id]);
});

test("another host is an archive only when its link is given by itself", () => {
  const link = "https://inbox.example.org/list/3-a@host/";
  expect([readLinks(link), messageIdInLink(link)]).toEqual([[], "3-a@host"]);
});
