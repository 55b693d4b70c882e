import { expect, it } from "vitest";
import { parseSubject } from "./subject";

it.each([
  ["[PATCH] t", null, null, null, []],
  ["[PATCH net-next v2 1/3] t", 2, 1, 3, ["net-next"]],
  ["[PATCH nf,v4 01/12] t", 4, 1, 12, ["nf"]],
  ["[PATCHv2 0/2] t", 2, 0, 2, []],
  ["[PATCH-next] t", null, null, null, ["next"]],
  ["[v2 PATCH] t", 2, null, null, []],
  ["[patch V12 1/2] t", 12, 1, 2, []],
  ["[PATCH 1/2 v2] t", 2, 1, 2, []],
  ["[PATCH][next] t", null, null, null, ["next"]],
  ["[PATCH v3 (repost)] t", 3, null, null, []],
  ["[Widgets] [PATCH v2] [PATCH v2] t", 2, null, null, ["Widgets"]],
  ["[PATCH 4/3 nf,v4] t", 4, 4, 3, ["nf"]],
  ["[PATCH 6.1.y] t", null, null, null, ["6.1.y"]],
  ["[PATCH 6.1/6.6] t", null, null, null, ["6.1/6.6"]],
  ["[PATCH v6.12 2/2] t", null, 2, 2, ["v6.12"]],
  ["[PATCH v4l-utils] t", null, null, null, ["v4l-utils"]],
  ["[PATCH v2net] t", 2, null, null, ["net"]],
  ["[PATCH net-v3] t", 3, null, null, ["net"]],
  ["[net-next v2 0/3] t", 2, 0, 3, ["net-next"]],
  ["[PATCH 2 of 3] t", null, 2, 3, []],
])("reads %s", (subject, version, part, total, labels) => {
  expect(parseSubject(subject)).toMatchObject({
    title: "t",
    isPatch: true,
    isReply: false,
    version,
    part,
    total,
    labels,
  });
});

it.each([
  "Re: [PATCH] t",
  "RE: [EXT] Re: [PATCH] t",
  "[Widgets] AW: [PATCH] t",
  "回复：[PATCH] t",
  "Re: (subset) [PATCH] t",
])("knows %s for a reply", (subject) => expect(parseSubject(subject).isReply).toBe(true));

it("tells an RFC and a resend, and that other brackets are no patch", () => {
  expect(parseSubject("[RFC RESEND 1/4] t")).toMatchObject({ isPatch: true, rfc: true, resend: true });
  expect(parseSubject("[syzbot] [net?] WARNING in t").isPatch).toBe(false);
});
