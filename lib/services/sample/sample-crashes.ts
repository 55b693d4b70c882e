import type { BugRecord, EvidenceRecord } from "@/lib/sources/bug-record";

// Every driver, function and commit here is made up.

type LogWriter = (pid: number) => string;

const SOURCE = "sample";

const SYSCALL = ["do_syscall_64 arch/x86/entry/syscall_64.c:94"];
const WORKER = [
  "process_one_work kernel/workqueue.c:3236",
  "worker_thread kernel/workqueue.c:3400",
  "kthread kernel/kthread.c:464",
];
const SEND = [
  "lantern_sendmsg net/lantern/af_lantern.c:612",
  "__sys_sendto net/socket.c:2228",
  "__x64_sys_sendto net/socket.c:2231",
  ...SYSCALL,
];
const CONNECT = [
  "lantern_peer_alloc net/lantern/peer.c:41",
  "lantern_connect net/lantern/af_lantern.c:388",
  "__sys_connect net/socket.c:2105",
  ...SYSCALL,
];
const RELEASE = [
  "lantern_peer_destroy net/lantern/peer.c:97",
  "lantern_release net/lantern/af_lantern.c:204",
  "sock_close net/socket.c:1439",
  "__fput fs/file_table.c:468",
  ...SYSCALL,
];
const BEACON = ["lantern_beacon_work net/lantern/beacon.c:133", ...WORKER];
const MOUNT = [
  "cairn_fill_super fs/cairn/super.c:301",
  "get_tree_bdev fs/super.c:1704",
  "path_mount fs/namespace.c:4123",
  "__x64_sys_mount fs/namespace.c:4324",
  ...SYSCALL,
];
const PROBE = [
  "kiln_probe drivers/usb/misc/kiln.c:244",
  "usb_probe_interface drivers/usb/core/driver.c:396",
  "really_probe drivers/base/dd.c:659",
  "hub_event drivers/usb/core/hub.c:5952",
  ...WORKER,
];

const symbol = (frame: string): string => frame.replace(" ", `+0x${(frame.length * 5).toString(16)}/0x3a0 `);
const trace = (frames: string[]): string => frames.map((frame) => ` ${symbol(frame)}`).join("\n");

function taskLines(pid: number): string {
  return `CPU: 0 UID: 0 PID: ${pid} Comm: fuzzer Not tainted 6.17.0-invented #1\nHardware name: Invented sample machine`;
}

function kasan(
  problem: string,
  access: string,
  frames: string[],
  history: { allocated: string[]; freed?: string[] },
): LogWriter {
  return (pid: number): string => {
    const stack = (label: string, helper: string, rest: string[]): string =>
      `${label} by task ${pid - 2}:\n${trace(["kasan_save_stack mm/kasan/common.c:47", helper, ...rest])}\n\n`;
    return `${"=".repeat(66)}
BUG: KASAN: ${problem} in ${symbol(frames[0] as string)}
${access} of size 8 at addr ffff88802b4c1a48 by task fuzzer/${pid}

${taskLines(pid)}
Call Trace:
 <TASK>
${trace(["dump_stack_lvl lib/dump_stack.c:120", "print_report mm/kasan/report.c:482", "kasan_report mm/kasan/report.c:595", ...frames])}
 </TASK>

${stack("Allocated", "__kmalloc_cache_noprof mm/slub.c:4396", history.allocated)}${history.freed ? stack("Freed", "kfree mm/slub.c:4879", history.freed) : ""}The buggy address belongs to the object at ffff88802b4c1a00
 which belongs to the cache kmalloc-512 of size 512
${"=".repeat(66)}
`;
  };
}

function warning([top = "", ...callers]: string[]): LogWriter {
  return (pid: number): string => `------------[ cut here ]------------
WARNING: CPU: 0 PID: ${pid} at ${top.split(" ")[1]} ${symbol(top)}
${taskLines(pid)}
RIP: 0010:${symbol(top)}
Call Trace:
 <TASK>
${trace(callers)}
 </TASK>
---[ end trace 0000000000000000 ]---
`;
}

function hungTask(frames: string[]): LogWriter {
  return (pid: number): string => `INFO: task fuzzer:${pid} blocked for more than 143 seconds.
      Not tainted 6.17.0-invented #1
task:fuzzer          state:D stack:24616 pid:${pid} tgid:${pid} ppid:1
Call Trace:
 <TASK>
${trace(["__schedule kernel/sched/core.c:6961", "schedule kernel/sched/core.c:7058", "__mutex_lock kernel/locking/mutex.c:760", ...frames])}
 </TASK>
`;
}

export type SampleBugName = "beacon" | "send" | "flush" | "extent" | "walk" | "urb" | "urbAgain" | "sync";

type SampleBug = {
  subsystem: string;
  log: LogWriter;
  /** One report for each. */
  daysAgo: number[];
  title?: string;
  fix?: { title: string; hash: string; daysAgo: number };
  cause?: { title: string; hash: string; daysAgo: number };
  reproducer?: string;
};

const peerLife = { allocated: CONNECT, freed: RELEASE };
const extentFix = { title: "cairn: check the extent count against the block size", hash: "5a3b1e000001", daysAgo: 31 };
const urbWarning = warning(["kiln_submit_status drivers/usb/misc/kiln.c:118", ...PROBE]);

const BUGS: Record<SampleBugName, SampleBug> = {
  beacon: {
    subsystem: "net",
    log: kasan("slab-use-after-free", "Write", ["lantern_peer_touch net/lantern/peer.c:152", ...BEACON], peerLife),
    daysAgo: [12, 11, 9, 6, 2],
    cause: { title: "lantern: send beacons from a workqueue", hash: "5a3b1e000003", daysAgo: 140 },
    reproducer: "r0 = socket$lantern(0x2e, 0x2, 0x0)\nconnect$lantern(r0, &(0x7f0000000000), 0x10)\nclose(r0)\n",
  },
  send: {
    subsystem: "net",
    log: kasan("slab-use-after-free", "Read", ["lantern_queue_xmit net/lantern/peer.c:188", ...BEACON], peerLife),
    daysAgo: [10, 3],
  },
  flush: { subsystem: "net", log: warning(["lantern_window_shrink net/lantern/window.c:74", ...SEND]), daysAgo: [4] },
  extent: {
    subsystem: "fs",
    log: kasan("slab-out-of-bounds", "Read", ["cairn_read_extent fs/cairn/extent.c:58", ...MOUNT], {
      allocated: MOUNT,
    }),
    daysAgo: [48, 44, 37],
    cause: { title: "cairn: keep extents in the superblock", hash: "5a3b1e000004", daysAgo: 95 },
    fix: extentFix,
  },
  walk: {
    subsystem: "fs",
    log: warning(["cairn_walk_extents fs/cairn/extent.c:131", ...MOUNT]),
    daysAgo: [45],
    fix: extentFix,
  },
  urb: {
    subsystem: "usb",
    log: urbWarning,
    daysAgo: [80, 74],
    fix: { title: "usb: kiln: check the status endpoint's type", hash: "5a3b1e000002", daysAgo: 66 },
  },
  urbAgain: { subsystem: "usb", log: urbWarning, daysAgo: [5, 1], title: "WARNING in kiln_submit_status (2)" },
  sync: {
    subsystem: "fs",
    log: hungTask([
      "cairn_commit_journal fs/cairn/journal.c:219",
      "ksys_sync fs/sync.c:104",
      "__x64_sys_sync fs/sync.c:113",
      ...SYSCALL,
    ]),
    daysAgo: [21, 8],
  },
};

export function sampleCrashes(dateOf: (daysAgo: number) => Date): Map<SampleBugName, BugRecord> {
  const records = Object.entries(BUGS).map(
    ([name, { subsystem, log, daysAgo, title, fix, cause, reproducer }], index) => {
      const evidence: EvidenceRecord[] = [{ kind: "subsystems", subsystems: [subsystem], source: SOURCE }];
      if (fix)
        evidence.push({ kind: "fix", basis: "merged", commit: { ...fix, date: dateOf(fix.daysAgo) }, source: SOURCE });
      if (cause)
        evidence.push({
          kind: "cause",
          basis: "bisection",
          commit: { ...cause, date: dateOf(cause.daysAgo) },
          source: SOURCE,
        });
      const record: BugRecord = {
        outsideIds: [{ source: "other", id: `oopsdesk-sample-${index + 1}` }],
        title,
        logs: daysAgo.map((days) => ({ bytes: Buffer.from(log(5000 + 100 * index + days)), date: dateOf(days) })),
        evidence,
        reproducers: reproducer ? [{ language: "syz", text: reproducer }] : [],
      };
      return [name as SampleBugName, record] as const;
    },
  );
  return new Map(records);
}
