import { createHash } from "node:crypto";

/** An invented KASAN use-after-free report. `callers` run from the faulting function outwards. */
export function useAfterFreeLog(
  faulting: string,
  { file = "net/core/demo.c", callers = ["demo_sendmsg"], pid = 4100 } = {},
): string {
  const frames = (names: string[]): string =>
    names.map((name, depth) => ` ${name}+0x${(depth + 2).toString(16)}c/0x1f0 ${file}:${120 + 40 * depth}`).join("\n");
  const syscall = " do_syscall_64+0xcd/0x250 arch/x86/entry/common.c:83\n entry_SYSCALL_64_after_hwframe+0x77/0x7f";
  return `==================================================================
BUG: KASAN: slab-use-after-free in ${faulting}+0x2c/0x1f0 ${file}:120
Read of size 8 at addr ffff888012345678 by task fuzzer/${pid}

CPU: 1 UID: 0 PID: ${pid} Comm: fuzzer Not tainted 6.12.0 #1
Hardware name: QEMU Standard PC (Q35 + ICH9, 2009), BIOS 1.16.3 04/01/2014
Call Trace:
 <TASK>
 dump_stack_lvl+0x116/0x1f0 lib/dump_stack.c:120
 print_report+0xc3/0x620 mm/kasan/report.c:488
 kasan_report+0xd9/0x110 mm/kasan/report.c:601
${frames([faulting, ...callers])}
${syscall}
 </TASK>

Allocated by task ${pid}:
 kasan_save_stack+0x33/0x60 mm/kasan/common.c:47
 __kasan_kmalloc+0xaa/0xb0 mm/kasan/common.c:394
${frames([`${callers[0]}_create`])}
${syscall}

Freed by task ${pid + 1}:
 kasan_save_stack+0x33/0x60 mm/kasan/common.c:47
 kfree+0x14f/0x4b0 mm/slub.c:4727
${frames([`${callers[0]}_destroy`])}
${syscall}

The buggy address belongs to the object at ffff888012345600
 which belongs to the cache kmalloc-256 of size 256
==================================================================
`;
}

/** The syzbot extid that `bugLines` gives the bug of that name. */
export function syzbotIdOf(name: string): string {
  return createHash("sha1").update(name).digest("hex").slice(0, 20);
}

/** JSON Lines with one invented syzbot bug for each entry; `name` is the faulting function. */
export function bugLines(bugs: ({ name: string } & Record<string, unknown>)[]): string {
  return bugs
    .map(({ name, ...fields }) => ({
      id: syzbotIdOf(name),
      title: `KASAN: slab-use-after-free Read in ${name}`,
      date: "2025-03-01",
      report: useAfterFreeLog(name),
      ...fields,
    }))
    .map((bug) => `${JSON.stringify(bug)}\n`)
    .join("");
}
