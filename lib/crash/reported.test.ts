import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { routeCrash } from "@/lib/subsystem/route";
import { crashLog, onlyCrash, reportWith } from "@/lib/testing/crash-fixtures";
import { parseCrashes } from "./parse";

const FAULT = "Oops: general protection fault, probably for non-canonical address 0xdead: 0000 [#1]";
const HUNG = "INFO: task probe:77 blocked for more than 120 seconds.";
const lines = (...parts: string[]) => parts.join("\n");

describe("a generic helper is not blamed", () => {
  test.each([
    [FAULT, "idr_find radix_tree_lookup"],
    [FAULT, "__rb_rotate_set_parents rb_first_postorder"],
    [FAULT, "xa_load"],
    [FAULT, "enqueue_timer __mod_timer"],
    [FAULT, "hrtimer_active hrtimer_cancel"],
    [FAULT, "get_partial_node ___slab_alloc"],
    [FAULT, "ioread32"],
    [FAULT, "regmap_mmio_read32le _regmap_read regmap_read"],
    [FAULT, "sg_next"],
    [FAULT, "__arch_clear_user"],
    [FAULT, "a_name_from_a_later_kernel kmem_cache_free"],
    [FAULT, "call_rcu later_call_rcu_batch"],
    [FAULT, "ip6_string ip6_addr_string pointer vsnprintf"],
    [FAULT, "do_translation_fault do_mem_abort"],
    [HUNG, "io_schedule folio_wait_bit_common __filemap_fdatawait_range file_write_and_wait_range"],
    [HUNG, "schedule_timeout msleep"],
    [HUNG, "schedule __cv_timedwait_common __cv_timedwait_io"],
  ])("%#: %s", (headline, helpers) => {
    expect(onlyCrash(reportWith(headline, ...helpers.split(" "), "tern_up", "tern_ioctl")).function).toBe("tern_up");
  });

  test("but a callback that it runs is, and so is a helper that nobody called", () => {
    expect(onlyCrash(reportWith(FAULT, "tern_visit", "idr_for_each", "tern_up")).function).toBe("tern_visit");
    expect(onlyCrash(reportWith(FAULT, "down", "tern_shut_down", "tern_up")).function).toBe("tern_shut_down");
    expect(onlyCrash(reportWith(FAULT, "timerqueue_del", "__hrtimer_run_queues")).function).toBe("timerqueue_del");
  });

  test("syzbot's title is kept beside ours", () => {
    const crash = onlyCrash(reportWith(FAULT, "idr_find", "tern_up"));
    expect(crash.syzbotTitles).toEqual(["general protection fault in idr_find", "bad-access in idr_find"]);
    expect(crash.altTitles).toEqual(["bad-access in tern_up", ...crash.syzbotTitles]);
  });

  test("nor is its file, and unknown code is not filed under whoever called it", () => {
    const warning = "WARNING: CPU: 0 PID: 77 at lib/list_debug.c:29 __list_add_valid+0x10/0x20";
    const known = onlyCrash(reportWith(warning, "__list_add_valid", "tcp_sendmsg_locked"));
    expect([known.guiltyFile, routeCrash(known)[0]?.name]).toEqual([null, "net"]);
    expect(routeCrash(onlyCrash(reportWith(FAULT, "ternx_read", "vfs_read", "ksys_read")))).toEqual([]);
    const inDriver = "WARNING: CPU: 0 PID: 77 at drivers/tern/main.c:29 ternx_read+0x10/0x20";
    expect(routeCrash(onlyCrash(reportWith(inDriver, "ternx_read", "vfs_read")))).toMatchObject([{ name: "kernel" }]);
  });
});

test.each([
  [
    "probe: page allocation failure: order:5, mode:0xcc0(GFP_KERNEL)",
    "warn_alloc __alloc_pages __dma_direct_alloc_pages",
    "page allocation failure in tern_up",
  ],
  ["probe: vmalloc error: size 8192, exceeds total pages", "warn_alloc vzalloc", "vmalloc failure in tern_up"],
  [
    "Web Content invoked oom-killer: gfp_mask=0xcc0, order=0",
    "dump_header oom_kill_process out_of_memory",
    "out of memory in tern_up",
  ],
  [
    "Unable to handle kernel read from unreadable memory at virtual address ffff800010",
    "",
    "Unable to handle kernel read from unreadable memory in tern_up",
  ],
  ["Insufficient stack space to handle exception!", "panic handle_bad_stack", "kernel stack overflow in tern_up"],
  [
    "SError Interrupt on CPU3, code 0xbe000011 -- SError",
    "arm64_serror_panic do_serror",
    "SError interrupt in tern_up",
  ],
  ["PANIC: zfs: adding existent segment to range tree", "vcmn_err zfs_panic_recover", "ZFS panic in tern_up"],
  ["WARNING: [!link->ring[0]] net/tern/link.c:9 at tern_up+0x10/0x20, CPU#0: probe/77", "", "WARNING in tern_up"],
  [
    "Kernel panic - not syncing: CFI failure (target: tern_cb)",
    "panic __cfi_check_fail __cfi_slowpath_diag",
    "CFI failure in tern_up",
  ],
  ["tern 0000:03:00.0: the ring is in a state that cannot be", "dump_stack_lvl", "stack dump in tern_up"],
  ["BUG: tern: 3 rings are lost", "dump_stack_lvl", "BUG: tern: NUM rings are lost in tern_up"],
])("%s", (headline, above, title) => {
  const log = reportWith(headline, ...above.split(" ").filter(Boolean), "tern_up");
  expect(onlyCrash(log)).toMatchObject({ title, function: "tern_up", corrupted: false });
});

describe("events", () => {
  test("an unclaimed interrupt is its handler's, not the interrupted code's", () => {
    const dump = reportWith(
      'irq 16: nobody cared (try booting with the "irqpoll" option)',
      "__report_bad_irq",
      "do_idle",
    );
    const log = lines(dump, "handlers:", "[<00000000a1b2c3d4>] tern_interrupt [tern]", "Disabling IRQ #16");
    expect(onlyCrash(log).title).toBe("irq NUM: nobody cared in tern_interrupt");
  });

  test("an allocation failure comes after the crash that followed it, and an injected fault is none", () => {
    const failure = reportWith("probe: page allocation failure: order:5", "warn_alloc", "tern_grow");
    const injected = reportWith(["FAULT_INJECTION: forcing a failure.", "name failslab, interval 1"], "tern_grow");
    const titles = parseCrashes(lines(injected, failure, reportWith(FAULT, "tern_up"))).map(({ title }) => title);
    expect(titles).toEqual(["general protection fault in tern_up", "page allocation failure in tern_grow"]);
  });

  test("FORTIFY's warning and its BUG are one crash, with both titles", () => {
    const warning = "WARNING: CPU: 0 PID: 77 at lib/string_helpers.c:1 __fortify_report+0x10/0x20";
    const bug = reportWith("kernel BUG at lib/string_helpers.c:9!", "__fortify_panic", "tern_up");
    const log = lines(reportWith(warning, "__fortify_report", "tern_up"), "---[ end trace 0 ]---", bug);
    expect(onlyCrash(log)).toMatchObject({ title: "WARNING in tern_up", altTitles: [onlyCrash(bug).title] });
  });

  test("a console that starts over has rebooted, unless it said so or is a system's own log", () => {
    const boot = (last: string, prefix = "") =>
      parseCrashes(lines(`${prefix}[  90.100000] ${last}`, `${prefix}[    0.000000] Linux version 6.12.0 (kim@bench)`));
    expect(boot("tern0: link up").map(({ title }) => title)).toEqual(["unexpected kernel reboot"]);
    expect(boot("reboot: Restarting system")).toEqual([]);
    expect(boot("tern0: link up", "Mar  9 07:41:18 bench kernel: ")).toEqual([]);
  });

  test.each([
    [
      "NMI watchdog: Watchdog detected hard LOCKUP on cpu 2",
      "watchdog_overflow_callback x86_pmu_handle_irq nmi_handle do_nmi end_repeat_nmi",
    ],
    [
      "rcu: INFO: rcu_sched self-detected stall on CPU",
      "update_process_times hrtimer_interrupt handle_percpu_irq do_vint",
    ],
  ])("what noticed a stall is not blamed: %s", (headline, tick) => {
    expect(onlyCrash(reportWith(headline, "dump_stack", ...tick.split(" "), "tern_spin")).function).toBe("tern_spin");
  });

  test("a trace of nothing but guesses says so", () => {
    const log = reportWith(HUNG, "schedule", "tern_wait", "tern_up").replace(/^ (?=\w+\+)/gm, " ? ");
    expect(onlyCrash(log).problems).toEqual([expect.stringContaining("Every frame is marked ?")]);
  });
});

describe("forms", () => {
  const FRAMES = ["tern_up", "tern_open", "do_syscall_64"];
  const report = reportWith(FAULT, "tern_up", "tern_open");

  test.each<[string, string]>([
    ["bare names", report.replaceAll("+0x1c/0x90", "")],
    ["names with brackets, not indented", report.replace(/^ (\w+)\+.*/gm, "$1()")],
    ["addresses taken for tags", report.replace(/^ (?=\w+\+)/gm, "[] ")],
  ])("%s", (_, log) => {
    expect(onlyCrash(`${log}\nThanks,\nkim`).frames).toEqual(FRAMES);
  });

  test("ARM's frames taken for links", () => {
    const log = crashLog("arm-null-dereference");
    expect(onlyCrash(log.replaceAll("] (", "](")).frames).toEqual(onlyCrash(log).frames);
  });

  test.each([
    ["_ZN4tern4Link2upEPvi", "tern::Link::up"],
    ["_ZN4tern4LinkD2Ev", "tern::Link::~Link"],
    ["_Z7tern_upi", "tern_up"],
    ["tern::Link::up(void*, int)", "tern::Link::up"],
  ])("the C++ name %s", (symbol, name) => {
    expect(onlyCrash(reportWith(FAULT, symbol)).function).toBe(name);
  });

  test("crash(8)'s bt", () => {
    const frame = (name: string, at: number) => ` #${at} [ffffb00000001${at}00] ${name} at ffffffff8100${at}000`;
    const log = lines(
      "     RELEASE: 6.1.0-9-amd64",
      '       PANIC: "kernel BUG at net/tern/link.c:9!"',
      'PID: 77   TASK: ffff900000002000  CPU: 12   COMMAND: "probe"',
      ...["machine_kexec", "a_vendor_hook", "asm_exc_invalid_op"].map(frame),
      "    [exception RIP: tern_up+28]",
      "    RIP: ffffffffc0001000  RSP: ffffb00000001800  RFLAGS: 00010246",
      ...FRAMES.slice(1).map(frame),
    );
    expect(onlyCrash(log)).toMatchObject({
      title: "kernel BUG in tern_up",
      frames: FRAMES,
      kernelVersion: "6.1.0-9-amd64",
      corrupted: false,
    });
  });

  test("both encodings of a drm_panic link, also when wrapped", () => {
    for (const padding of ["", "a", "bc", "def", "ghij", "klmno"]) {
      const packed = [...deflateSync(`${padding}\n${report}`)];
      const words = Array.from({ length: Math.ceil(packed.length / 7) }, (_, at) => packed.slice(7 * at, 7 * at + 7));
      const z = words.map((word) =>
        String(word.reduceRight((sum, byte) => sum * 256n + BigInt(byte), 0n)).padStart(
          [0, 3, 5, 8, 10, 13, 15, 17][word.length]!,
          "0",
        ),
      );
      const groups = packed
        .map((byte) => byte.toString(2).padStart(8, "0"))
        .join("")
        .match(/.{1,13}/g)!;
      const zl = groups.map((bits) =>
        String(Number.parseInt(bits, 2)).padStart(Math.floor((bits.length + 1) / 3), "0"),
      );
      for (const query of [`z=${z.join("")}`, `zl=${zl.join("")}`, `z=${z.join("").replace(/.{60}/g, "$&\n")}`])
        expect(onlyCrash(`See https://panic.example.org/#?a=x86_64&v=6.12.0&${query}\n`).frames).toEqual(FRAMES);
    }
    expect(parseCrashes("https://example.org/?z=12345678901234567890")).toEqual([]);
  });
});

test("the target of a failed CFI check is no frame", () => {
  const headline =
    "CFI failure at tern_up+0x44/0x80 [tern] (target: tern_done+0x0/0x20 [tern]; expected type: 0xa540670c)";
  const crash = onlyCrash(reportWith(lines(headline, "Oops: invalid opcode: 0000 [#1]"), "tern_up", "tern_ioctl"));
  expect(crash).toMatchObject({ title: "CFI failure in tern_up", corrupted: false });
});

test("crash(8)'s bt is a crash without the panic's message or an exception's registers", () => {
  const frames = ["machine_kexec", "die", "do_mem_abort", "el1h_64_sync", "tern_up", "tern_ioctl"];
  const log = lines(
    'PID: 77  TASK: ffff0000c1234000  CPU: 23  COMMAND: "probe"',
    ...frames.map((name, at) => ` #${at} [ffff800012340b00] ${name} at ffff800010001234`),
  );
  expect(onlyCrash(log)).toMatchObject({ title: "stack dump in tern_up", frames: ["tern_up", "tern_ioctl"] });
});
