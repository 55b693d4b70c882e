import { hunk } from "@/lib/series/hunk";
import type { TestMail } from "./mail";

type Dated = { title: string; date: string; text: string; diff?: string };

/** All that a list might see of one bug in an invented USB driver, and a patch to that driver that is about something else. */
export type Story = Record<"crash" | "duplicate" | "words" | "fix" | "rival" | "bystander", Dated>;

const PLUMBING = [
  "usb_unbind_interface+0x1e8/0x970 drivers/usb/core/driver.c:461",
  "device_release_driver_internal+0x44a/0x610 drivers/base/dd.c:1295",
  "bus_remove_device+0x22f/0x420 drivers/base/bus.c:576",
  "device_del+0x396/0x9f0 drivers/base/core.c:3854",
  "usb_disable_device+0x36c/0x7f0 drivers/usb/core/message.c:1418",
  "usb_disconnect+0x2e1/0x920 drivers/usb/core/hub.c:2304",
  "hub_event+0x1bed/0x4f40 drivers/usb/core/hub.c:5903",
  "process_one_work+0x9c5/0x1ba0 kernel/workqueue.c:3229",
];

/** Every driver's object is made and freed under the same USB core functions, which must count for nothing. */
function unplugLog(file: string, faulting: string[], made: string, freed: string, size: number): string {
  const frames = (names: string[]): string =>
    names.map((name) => ` ${name}+0x4c/0x${(name.length * 24).toString(16)} ${file}:${name.length * 31}`).join("\n");
  return `BUG: KASAN: slab-use-after-free in${frames(faulting.slice(0, 1))}
Read of size ${size / 64} at addr ffff888023456710 by task tester/5100

CPU: 0 PID: 5100 Comm: tester Not tainted 6.12.0 #1
Call Trace:
 kasan_report+0xd9/0x110 mm/kasan/report.c:601
${frames(faulting)}
 do_syscall_64+0xcd/0x250 arch/x86/entry/common.c:83

Allocated by task 9:
 __kasan_kmalloc+0xaa/0xb0 mm/kasan/common.c:394
${frames([made])}
 usb_probe_interface+0x309/0x9d0 drivers/usb/core/driver.c:399
 really_probe+0x23e/0xa90 drivers/base/dd.c:658
 usb_new_device+0xd90/0x1a10 drivers/usb/core/hub.c:2651
 ${PLUMBING.slice(-2).join("\n ")}

Freed by task 9:
 kfree+0x14f/0x4b0 mm/slub.c:4727
${frames([freed])}
 ${PLUMBING.join("\n ")}

The buggy address belongs to the object at ffff888023456700
 which belongs to the cache kmalloc-${size} of size ${size}
`;
}

const DRIVERS = [
  ["wombat", "drivers/hid", "read", "poll", "ring"],
  ["quokka", "drivers/usb/misc", "release", "write", "pool"],
  ["lantern", "drivers/media/usb", "open", "mmap", "frame"],
  ["gribble", "sound/usb", "drain", "trigger", "stream"],
  ["mizzen", "drivers/net/usb", "xmit", "stop", "queue"],
  ["tundra", "drivers/usb/misc", "ioctl", "flush", "slot"],
] as const;

export const STORIES = DRIVERS.map(([driver, folder, first, second, thing], number): Story => {
  const file = `${folder}/${driver}.c`;
  const day = (days: number): string => new Date(Date.UTC(2026, 2, 2 + 2 * number + days)).toISOString();
  const freed = `${driver}_disconnect`;
  const crash = (operation: string, days: number): Dated => ({
    title: `KASAN: slab-use-after-free Read in ${driver}_${operation}`,
    date: day(days),
    text: unplugLog(
      file,
      [`${driver}_${operation}`, `${driver}_${thing}_call`],
      `${driver}_probe`,
      freed,
      64 << (number % 4),
    ),
  });
  const fixes = `Fixes: ${String(number + 1).repeat(4)}abcdef12 ("${driver}: add the driver")`;
  const inDisconnect = (body: string): string =>
    hunk(file, freed.length * 31 - 2, body, `static void ${freed}(struct usb_interface *intf)`);
  const around = (lines: string): string =>
    ` \tusb_set_intfdata(intf, NULL);\n${lines}\n \tdev_info(&intf->dev, "gone");`;
  return {
    crash: crash(first, 0),
    duplicate: crash(second, 3),
    words: {
      title: `${driver}: use after free when unplugged during ${first}`,
      date: day(1),
      text: `Pulling the plug while a program is in ${driver}_${first}() crashes the machine.\nIt looks as if the ${thing} is already freed by then.`,
    },
    fix: {
      title: `${driver}: fix use-after-free in ${driver}_${first}`,
      date: day(4),
      text: `${freed}() frees the ${thing} while ${driver}_${first}() may still use it.\nDrop a reference instead.\n\n${fixes}`,
      diff: inDisconnect(
        around(`-\tkfree(dev->${thing});\n+\tkref_put(&dev->${thing}->ref, ${driver}_${thing}_free);`),
      ),
    },
    rival: {
      title: `${driver}: wait for users before freeing the ${thing}`,
      date: day(7),
      text: `An open file can reach the ${thing} through ${driver}_${first}() after ${freed}() has\nfreed it, which is a use-after-free. Wait until all users have left.\n\n${fixes}`,
      diff: inDisconnect(around(`+\twait_for_completion(&dev->idle);\n \tkfree(dev->${thing});`)),
    },
    bystander: {
      title: `${driver}: report the firmware revision in sysfs`,
      date: day(5),
      text: "Support staff ask which firmware a unit runs. Export it as an attribute.",
      diff: hunk(
        file,
        40,
        " \t&dev_attr_serial.attr,\n+\t&dev_attr_revision.attr,\n \tNULL,",
        "static struct attribute *attrs[] = {",
      ),
    },
  };
}) as [Story, ...Story[]];

export function storyMail(id: string, { title, text, diff, date }: Dated, more: Partial<TestMail> = {}): TestMail {
  const hour = (Date.parse(date) - Date.UTC(2026, 2, 2)) / 3_600_000;
  return { id, hour, subject: `[PATCH] ${title}`, body: `${text}\n---\n${diff}`, ...more };
}
