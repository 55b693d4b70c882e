import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { NO_WAITING, startFakeSite } from "@/lib/testing/fake-site";
import { SiteClient } from "./site-client";

test("a source is read through the proxy that the environment names, unless it is on this machine", async () => {
  const site = await startFakeSite({ "/page": "text" });
  const tunnels: string[] = [];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(request.url!);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(Number(new URL(site.address).port), "127.0.0.1")).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    proxy.close();
    vi.unstubAllEnvs();
  });
  vi.stubEnv("http_proxy", `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  vi.stubEnv("no_proxy", "other.invalid");
  for (const address of ["http://archive.invalid", site.address])
    expect(String((await new SiteClient(address, NO_WAITING).get("page")).bytes)).toBe("text");
  expect(tunnels).toEqual(["archive.invalid:80"]);
});
