import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { useAfterFreeLog } from "@/lib/testing/crash-logs";
import { expect, test } from "./support/desk";

test("an MCP client sends the server a long log, and a signed-in browser is refused", async ({ desk, server }) => {
  const { token } = await desk.api("POST", "/tokens", { name: "Fixer", role: "agent" });
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", server.url), { requestInit }));
  const text = "eth0: link is up\n".repeat(5000) + useAfterFreeLog("demo_poll");
  const { content } = await client.callTool({ name: "find_known", arguments: { text } });
  await client.close();
  expect(content).toEqual([{ type: "text", text: expect.stringContaining("demo_poll") }]);

  const data = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  expect((await desk.page.request.post("/api/mcp", { data })).status()).toBe(401);
});
