import { expect, test } from "vitest";
import { treePath } from "./source-path";

test.each([
  ["./include/linux/list.h", "include/linux/list.h"],
  ["arch/x86/kvm/../../../virt/kvm/eventfd.c", "virt/kvm/eventfd.c"],
  ["/build/linux-Ab12Cd/linux-6.8.0/net/core/dev.c", "net/core/dev.c"],
  ["/home/kim/src/linux/kernel/sched/core.c", "kernel/sched/core.c"],
  ["/home/kim/kernel/net/core/dev.c", "net/core/dev.c"],
  ["/srv/build/drivers/net/tun.c", "drivers/net/tun.c"],
  ["/var/lib/dkms/quilt/1.0/build/map.c", "/var/lib/dkms/quilt/1.0/build/map.c"],
])("%s", (printed, path) => {
  expect(treePath(printed)).toBe(path);
});
