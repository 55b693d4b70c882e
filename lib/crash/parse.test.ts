import { describe, expect, test } from "vitest";
import { crashLog, onlyCrash, reportWith } from "@/lib/testing/crash-fixtures";
import type { Crash } from "./crash";

function ownFunctions(crash: Crash) {
  return crash.stacks.map(({ kind, frames }) => [
    kind,
    frames.find((frame) => !frame.noise && !frame.inline)?.function,
  ]);
}

describe("what is read from a report", () => {
  test("KASAN", () => {
    const crash = onlyCrash(crashLog("kasan-use-after-free"));
    expect(crash).toMatchObject({
      title: "KASAN: slab-use-after-free Write in lamp_set_level",
      type: "use-after-free",
      impact: 100,
      function: "lamp_set_level",
      guiltyFile: "drivers/usb/misc/lamp.c",
      kernelVersion: "6.12.4-desk1",
      architecture: "x86_64",
      taint: "WO",
      access: { kind: "write", size: 4 },
      slabCache: "kmalloc-512",
      syscall: "write",
      corrupted: false,
      problems: [],
      startLine: 2,
    });
    expect(crash.frames.slice(0, 3)).toEqual(["lamp_set_level", "lamp_write", "vfs_write"]);
    expect(ownFunctions(crash)).toEqual([
      ["crash", "lamp_set_level"],
      ["allocation", "lamp_probe"],
      ["free", "lamp_disconnect"],
    ]);
    expect(crash.stacks[0]!.frames).toContainEqual({
      function: "instrument_atomic_write",
      file: "include/linux/instrumented.h",
      line: 82,
      inline: true,
      noise: true,
    });
    expect(crash.stacks[0]!.frames.map((frame) => frame.function)).not.toContain("lamp_blink");
  });

  test("a KASAN report and a protection fault in one function share a title", () => {
    const fault = onlyCrash(crashLog("protection-fault"));
    expect(fault.title).toBe("general protection fault in lamp_set_level");
    expect(fault.stacks[0]!.frames[0]).toMatchObject({ module: "lamp", blamed: true });
    expect(fault.altTitles).toEqual(["bad-access in lamp_set_level"]);
    expect(onlyCrash(crashLog("kasan-use-after-free")).altTitles).toEqual(fault.altTitles);
  });

  test("lockdep keeps each chain apart", () => {
    const crash = onlyCrash(crashLog("circular-locking"));
    expect(crash).toMatchObject({
      title: "possible deadlock in quilt_map_block",
      locks: ["&sbi->map_lock", "&qi->tree_sem#2"],
    });
    expect(ownFunctions(crash)).toEqual([
      ["crash", "quilt_map_block"],
      ["lock", "quilt_walk_tree"],
      ["lock", "quilt_map_block"],
    ]);
  });

  test("KMSAN keeps the origins, KCSAN the other side", () => {
    expect(ownFunctions(onlyCrash(crashLog("kmsan-uninit")))).toEqual([
      ["crash", "tern_parse_hello"],
      ["origin", "tern_copy_header"],
      ["origin", "__alloc_skb"],
    ]);
    const race = onlyCrash(crashLog("kcsan-race"));
    expect(race).toMatchObject({
      title: "KCSAN: data-race in tern_poll / tern_queue_packet",
      access: { kind: "write", size: 8 },
    });
    expect(ownFunctions(race)).toEqual([
      ["crash", "tern_queue_packet"],
      ["race", "tern_poll"],
    ]);
  });

  test("a stall is titled by its entry point, and the tick is not blamed", () => {
    expect(onlyCrash(crashLog("rcu-stall"))).toMatchObject({
      title: "INFO: rcu detected stall in reed_write",
      function: "reed_mix_voice",
      guiltyFile: "sound/drivers/reed.c",
      blameReason: expect.stringContaining("The title names the entry point, reed_write"),
    });
  });

  test("a hung task is blamed on whoever waits, and ranks below a use after free", () => {
    expect(onlyCrash(crashLog("hung-task"))).toMatchObject({
      title: "INFO: task hung in quilt_commit",
      impact: 18,
      taint: "POE",
    });
  });

  test("a Rust panic and the BUG that it ends in are one crash", () => {
    expect(onlyCrash(crashLog("rust-panic"))).toMatchObject({
      title: "attempt to add with overflow in <tally::count::Counter>::bump",
      type: "rust-panic",
    });
  });

  test.each([
    ["arm-null-dereference", "arm", "null-dereference"],
    ["arm64-page-fault", "arm64", "page-fault"],
    ["riscv-null-dereference", "riscv", "null-dereference"],
    ["powerpc-null-dereference", "powerpc", "null-dereference"],
    ["s390-null-dereference", "s390", "null-dereference"],
    ["mips-null-dereference", "mips", "null-dereference"],
    ["loongarch-null-dereference", "loongarch", "null-dereference"],
  ])("%s", (name, architecture, type) => {
    const crash = onlyCrash(crashLog(name));
    const frames = ["dial_arm_encoder", "dial_open", "chrdev_open", "do_dentry_open"];
    expect(crash).toMatchObject({
      architecture,
      type,
      frames,
      altTitles: ["bad-access in dial_arm_encoder"],
      corrupted: false,
    });
    expect(crash.stacks[0]!.frames[0]!.module).toBe("dial");
  });

  test("the output of decode_stacktrace.sh", () => {
    const crash = onlyCrash(
      [
        "BUG: kernel NULL pointer dereference, address: 0000000000000008",
        "Oops: 0000 [#1] SMP",
        "RIP: 0010:tern_rcv (./include/linux/skbuff.h:1120 /home/kim/linux/net/tern/input.c:140 (discriminator 2)) tern",
        "Code: 48 8b 47 08 <48> 8b 10",
        "All code",
        "========",
        "   0:	48 8b 47 08          	mov    0x8(%rdi),%rax",
        "Call Trace:",
        "? tern_poll (net/tern/socket.c:301) tern",
        "process_backlog+0x10/0x20 (net/core/dev.c:5987)",
        "ret_from_fork (??:?)",
      ].join("\n"),
    );
    expect(crash).toMatchObject({
      frames: ["tern_rcv", "process_backlog", "ret_from_fork"],
      guiltyFile: "net/tern/input.c",
    });
    expect(crash.stacks[0]!.frames[0]).toMatchObject({
      line: 140,
      module: "tern",
      inlinedFiles: ["include/linux/skbuff.h"],
    });
  });
});

describe("titles", () => {
  const warning = (place: string) => `WARNING: CPU: 0 PID: 77 at ${place}+0x10/0x20`;
  test.each<[string | string[], string[], string, string]>([
    [warning("net/tern/link.c:9 tern_up"), ["tern_up"], "WARNING in tern_up", "warning"],
    [
      "WARNING: net/tern/link.c:9 at tern_up+0x10/0x20 [tern], CPU#0: probe/77",
      ["tern_up"],
      "WARNING in tern_up",
      "warning",
    ],
    [
      warning("lib/debugobjects.c:5 debug_print_object"),
      ["debug_print_object", "kfree", "tern_up"],
      "WARNING: ODEBUG bug in tern_up",
      "object-debug",
    ],
    [
      warning("lib/list_debug.c:5 __list_add_valid"),
      ["__list_add_valid", "tern_up"],
      "WARNING in tern_up",
      "list-corruption",
    ],
    [
      warning("kernel/locking/lockdep.c:5 mark_lock"),
      ["mark_lock", "lock_sock_nested", "tern_up"],
      "WARNING: locking bug in tern_up",
      "locking",
    ],
    [
      warning("drivers/usb/core/urb.c:5 usb_submit_urb"),
      ["usb_submit_urb", "lamp_up"],
      "WARNING in lamp_up/usb_submit_urb",
      "warning",
    ],
    [
      ["kernel BUG at lib/list_debug.c:5!", "invalid opcode: 0000 [#1] SMP"],
      ["tern_up"],
      "BUG: corrupted list in tern_up",
      "list-corruption",
    ],
    [
      ["kernel BUG at net/tern/link.c:5!", "Internal error: Oops - BUG: f2000800 [#1] SMP"],
      ["tern_up"],
      "kernel BUG in tern_up",
      "kernel-bug",
    ],
    ["PANIC at zio.c:341:zio_up()", ["spl_panic", "zio_up"], "ZFS assertion in zio_up", "kernel-bug"],
    ["WARNING: lock class 12 is new to us", ["tern_up"], "WARNING: lock class NUM is new to us in tern_up", "locking"],
    ["Kernel bug detected[#1]:", ["tern_up"], "kernel BUG in tern_up", "kernel-bug"],
    ["Oops - illegal instruction [#1]", ["tern_up"], "Oops: illegal instruction in tern_up", "trap"],
    ["Oops: divide error: 0000 [#1] SMP", ["tern_up"], "divide error in tern_up", "trap"],
    [
      "BUG: KASAN: double-free in kfree+0x1/0x2",
      ["kfree", "tern_up"],
      "KASAN: invalid-free in tern_up",
      "invalid-free",
    ],
    [
      "BUG: KFENCE: out-of-bounds write in memcpy+0x1/0x2",
      ["memcpy", "tern_up"],
      "KFENCE: out-of-bounds write in tern_up",
      "out-of-bounds",
    ],
    [
      "UBSAN: shift-out-of-bounds in net/tern/link.c:9:4",
      ["ubsan_epilogue", "tern_up"],
      "UBSAN: shift-out-of-bounds in tern_up",
      "undefined-behaviour",
    ],
    [
      "BUG: sleeping function called from invalid context at mm/slub.c:3",
      ["__might_resched", "tern_up"],
      "BUG: sleeping function called from invalid context in tern_up",
      "atomic-sleep",
    ],
    [
      "WARNING: suspicious RCU usage",
      ["lockdep_rcu_suspicious", "tern_up"],
      "WARNING: suspicious RCU usage in tern_up",
      "rcu-usage",
    ],
    ["WARNING: inconsistent lock state", ["mark_lock", "tern_up"], "inconsistent lock state in tern_up", "deadlock"],
    [
      "watchdog: BUG: soft lockup - CPU#0 stuck for 26s! [probe:77]",
      ["tern_spin", "__x64_sys_sync"],
      "BUG: soft lockup in sys_sync",
      "lockup",
    ],
    ["watchdog: Watchdog detected hard LOCKUP on cpu 0", ["tern_spin"], "BUG: hard lockup in tern_spin", "lockup"],
    [
      "INFO: task probe:77 blocked for more than 120 seconds.",
      ["__mutex_lock", "rtnl_lock", "tern_up"],
      "INFO: task hung in rtnl_lock",
      "hung-task",
    ],
    [
      "Kernel panic - not syncing: No working init found at 0xc0ffee00, try 3",
      ["panic", "kernel_init"],
      "kernel panic: No working init found at ADDR, try NUM",
      "panic",
    ],
  ])("%s", (headline, functions, title, type) => {
    expect(onlyCrash(reportWith(headline, ...functions))).toMatchObject({ title, type, corrupted: false });
  });

  test("a leak is blamed on the caller of the constructors", () => {
    const frames = ["kmalloc_trace", "tern_alloc_link", "tern_open"].map(
      (name) => `    [<00000000c1d2e3f4>] ${name}+0x1/0x9`,
    );
    const leak = ["unreferenced object 0xffff88810a2b3c00 (size 64):", "  backtrace:", ...frames].join("\n");
    expect(onlyCrash(leak).title).toBe("memory leak in tern_open");
    expect(onlyCrash(`BUG: memory leak\n${leak}`).stacks.map((stack) => stack.kind)).toEqual(["allocation"]);
  });

  test("a system call has one bug, whichever wrapper the compiler kept", () => {
    const [gcc, clang] = ["__x64_sys_tern", "__se_sys_tern"].map((name) =>
      onlyCrash(reportWith("Oops: divide error: 0000 [#1]", name)),
    );
    expect(gcc!.altTitles).toContain(clang!.title);
    expect(clang!.altTitles).toContain(gcc!.title);
  });
});

describe("blame", () => {
  test("says what it skipped, and why", () => {
    expect(onlyCrash(crashLog("warning-in-helper")).blameReason).toBe(
      "tern_link_release_pending_transmit_buffers is the first function in the call trace that is not noise. Skipped: refcount_warn_saturate (a data structure helper).",
    );
  });

  test("moves past added noise frames, which are patterns and not regular expressions", () => {
    const log = crashLog("protection-fault");
    expect(onlyCrash(log, ["lamp_*_level"])).toMatchObject({
      title: "general protection fault in lamp_write",
      blameReason: expect.stringContaining("lamp_set_level (an added noise frame)"),
    });
    expect(onlyCrash(log, ["lamp.set.level", "(", "lamp_set"]).function).toBe("lamp_set_level");
  });
});
