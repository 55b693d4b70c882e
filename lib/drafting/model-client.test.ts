import { expect, onTestFinished, test } from "vitest";
import { jsonReply, type ScriptedReply, startModelServer } from "@/lib/testing/model-server";
import { ModelClient } from "./model-client";

async function ask(...replies: ScriptedReply[]) {
  const server = await startModelServer(replies);
  onTestFinished(server.close);
  const client = new ModelClient({ url: server.url, model: "m", key: null, timeoutSeconds: 20 });
  return (await client.complete([{ role: "user", content: "?" }], 10)).text;
}

test("a reply in parts is its text parts", async () => {
  const content = [
    { type: "thinking", thinking: [] },
    { type: "text", text: "Free " },
    { type: "text", text: "it later." },
  ];
  expect(await ask(jsonReply(200, { choices: [{ message: { content } }] }))).toBe("Free it later.");
});

test("a busy server is asked again, but not one whose quota is spent", async () => {
  const refusal = (status: number, code?: string) =>
    jsonReply(status, { error: { message: "No", code } }, { "retry-after": "0" });
  expect(await ask(refusal(429), refusal(503), "Done")).toBe("Done");
  await expect(ask(refusal(429, "insufficient_quota"), "Done")).rejects.toThrow("429");
});
