import { expect, test } from "vitest";
import { parseCrashes } from "@/lib/crash/parse";
import { crashLog, reportWith } from "@/lib/testing/crash-fixtures";
import { routeCrash, routeFunction, routePaths } from "./route";

const route = (log: string) => routeCrash(parseCrashes(log)[0]!);
const DIVIDE = "Oops: divide error: 0000 [#1]";

test("a crash goes where its guilty file is, and says so", () => {
  expect(route(crashLog("kasan-use-after-free"))[0]).toEqual({
    name: "usb",
    rule: "the guilty file drivers/usb/misc/lamp.c matches drivers/usb/",
  });
});

test("a crash in a base layer goes to its caller", () => {
  const log = reportWith(DIVIDE, "gather", "ext4_gather")
    .replace(" gather+0x1c/0x90", "$& mm/readahead.c:10")
    .replace("ext4_gather+0x1c/0x90", "$& fs/ext4/dir.c:20");
  expect(route(log).map((match) => match.name)).toEqual(["ext4", "mm"]);
});

test("without paths, modules and then function names decide", () => {
  expect(route(reportWith(DIVIDE, "pick_chunk").replace("pick_chunk+0x1c/0x90", "$& [btrfs]"))).toEqual([
    { name: "btrfs", rule: "pick_chunk is in the module btrfs" },
  ]);
  expect(route(reportWith(DIVIDE, "__ip_vs_pick"))[0]).toEqual({
    name: "lvs",
    rule: "the function __ip_vs_pick starts with ip_vs",
  });
  expect(route(reportWith(DIVIDE, "unheard_of"))).toEqual([]);
  expect(routeFunction("l2cap_pick")[0]?.name).toBe("bluetooth");
});

test.each([
  ["drivers/leds/leds-lamp.c", "leds"],
  ["kernel/livepatch/core.c", "livepatch"],
  ["tools/testing/selftests/livepatch/run.sh", "livepatch"],
  ["tools/testing/selftests/cgroup/run.c", "cgroups"],
  ["Documentation/devicetree/bindings/leds/lamp.yaml", "leds"],
  ["Documentation/filesystems/ext4/about.rst", "ext4"],
  ["tools/objtool/check.c", "objtool"],
  ["kernel/fork.c", "kernel"],
])("a change to %s goes to %s", (path, name) => {
  expect(routePaths([path]).map((match) => match.name)).toEqual([name]);
});

test("a series goes where most of its files are", () => {
  const paths = [
    "include/linux/kernel.h",
    "lib/sort.c",
    "net/ipv6/seg6.c",
    "net/netfilter/a.c",
    "net/ipv4/netfilter/b.c",
    "README",
  ];
  expect(routePaths(paths).map((match) => match.name)).toEqual(["netfilter", "net"]);
  expect(routePaths([])).toEqual([]);
});
