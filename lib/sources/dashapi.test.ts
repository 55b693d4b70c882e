import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { LIMITS } from "@/lib/input/limits";
import { DASHAPI_CONTENT_TYPE, dashapiBody, recordedDashapiBody } from "@/lib/testing/dashapi-request";
import { inflatePayload, managerCrashRecord, parseManagerCrash, readDashapiCall } from "./dashapi";

async function crashIn(body: Buffer) {
  return parseManagerCrash(await inflatePayload((await readDashapiCall(DASHAPI_CONTENT_TYPE, body)).payload));
}

it("keeps every byte of the payload that Go wrote", async () => {
  const body = recordedDashapiBody("crash", "secret");
  const call = await readDashapiCall(DASHAPI_CONTENT_TYPE, body);
  expect(call).toMatchObject({ client: "lab", key: "secret", method: "report_crash" });
  expect(dashapiBody(call.method, call.key, call.payload)).toEqual(body);
  expect((await crashIn(body)).Log.toString("latin1")).toContain("executing program 0:\n\0\xff\n");
});

it("reads the URL-encoded form of older managers", async () => {
  const payload = gzipSync('{"Title":"a"}');
  const body = `client=my+lab&key=k&method=need_repro&payload=${payload.toString("hex").replace(/../g, "%$&")}`;
  const call = await readDashapiCall("application/x-www-form-urlencoded", Buffer.from(body));
  expect(call).toEqual({ client: "my lab", key: "k", method: "need_repro", payload });
});

it("gives reproducers the build's kernel, or else the commit in the tag", async () => {
  const crash = await crashIn(recordedDashapiBody("crash-with-reproducer", "k"));
  expect(managerCrashRecord(crash, new Date(0)).reproducers).toMatchObject([
    { language: "syz", options: '{"threaded":true}', kernelCommit: "aaaa1111bbbb" },
    { language: "c", text: "int main(void) { return 0; }\n" },
  ]);
  const build = { kernelCommit: "cccc2222", configText: "CONFIG_FROB=y\n" };
  expect(managerCrashRecord(crash, new Date(0), build).reproducers).toMatchObject([build, build]);
});

it.each([
  ["a body that is cut off", recordedDashapiBody("crash", "k").subarray(0, 500), "incomplete or damaged"],
  ["an empty body", Buffer.alloc(0), /incomplete or damaged|missing/],
  ["a payload that is not gzip", dashapiBody("report_crash", "k", Buffer.from("{}")), "not whole gzip"],
  ["a payload that is not JSON", dashapiBody("report_crash", "k", gzipSync("{")), "not JSON"],
  ["a log that is not base64", dashapiBody("report_crash", "k", { Log: "two words" }), '"Log": expected base64'],
  ["a crash with nothing in it", dashapiBody("report_crash", "k", {}), "no Title, Report or Log"],
  [
    "a payload over the limit",
    dashapiBody("report_crash", "k", gzipSync(Buffer.alloc(LIMITS.itemBytes + 1))),
    "more than 50 MB",
  ],
])("refuses %s", async (_, body, message) => {
  await expect(crashIn(body)).rejects.toThrow(message);
});
