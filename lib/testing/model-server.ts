import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** Text is sent as a chat completion that took 1,000 tokens in and 100 out; a function answers as it likes. */
export type ScriptedReply = string | ((response: ServerResponse) => void);

export type ModelRequest = { headers: IncomingHttpHeaders; body: Record<string, unknown>; prompt: string };
export type ModelServer = { url: string; requests: ModelRequest[]; close: () => void };

export function jsonReply(
  status: number,
  body: unknown,
  headers: Record<string, string> = {},
): (response: ServerResponse) => void {
  return (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** An OpenAI-compatible endpoint on loopback that gives these replies in order. */
export async function startModelServer(replies: ScriptedReply[], port = 0): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as { messages: { content: string }[] };
    const reply = replies[requests.length] ?? jsonReply(400, { error: { message: "The script has ended." } });
    requests.push({ headers: request.headers, body, prompt: body.messages.map(({ content }) => content).join("\n") });
    if (typeof reply !== "string") return reply(response);
    const choices = [{ message: { role: "assistant", content: reply }, finish_reason: "stop" }];
    jsonReply(200, { choices, usage: { prompt_tokens: 1000, completion_tokens: 100 } })(response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const close = (): void => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests, close };
}

export function patchReply(number: number, subject: string, file: string, search: string, replace: string): string {
  return `PATCH ${number}\nSUBJECT: ${subject}\nFILE: ${file}\n<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n`;
}
