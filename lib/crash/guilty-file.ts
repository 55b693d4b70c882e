import type { Frame } from "./crash";
import { namePatterns } from "./name-patterns";
import { builtInNoise } from "./noise";
import { treePath } from "./source-path";

/** Code that nearly every subsystem calls, so that a crash in it is most often the caller's bug. */
const SHARED_CODE = namePatterns(`
  *.h *.S lib/* virt/lib/* rust/* */rustlib/* arch/*/lib/* arch/*/entry/* arch/*/mm/fault.c arch/*/mm/physaddr.c arch/*/mm/extable.c
  arch/*/kernel/traps.c arch/*/kernel/dumpstack* arch/*/kernel/stacktrace.c arch/*/kernel/unwind* arch/*/kernel/entry*
  arch/*/kernel/irq* arch/*/kernel/process* arch/*/kernel/apic/* arch/*/kernel/debug-monitors.c arch/x86/kernel/kvm.c
  kernel/locking/* kernel/sched/* kernel/rcu/* kernel/time/*timer.c kernel/time/tick-* kernel/time/sleep_timeout.c
  kernel/printk/* kernel/entry/* kernel/panic.c kernel/softirq.c kernel/kcov.c kernel/kcsan/* kernel/workqueue.c
  kernel/kthread.c kernel/stacktrace.c mm/kasan/* mm/kmsan/* mm/kfence/* mm/kmemleak.c mm/slab.c mm/slub.c
  mm/slab_common.c mm/page_alloc.c mm/mempolicy.c mm/vmalloc.c mm/util.c mm/percpu* mm/usercopy.c mm/memory.c
  mm/filemap.c mm/folio-compat.c mm/failslab.c fs/proc/generic.c net/core/dev.c net/core/sock.c net/core/skbuff.c
  net/socket.c drivers/usb/core/urb.c drivers/usb/core/message.c trusty/*
`);

const HEADLINE_FILE = /(?:^|\s)(\S{1,250}\.(?:[chS]|rs)):\d/;

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

function filesOf(frames: Frame[]): string[] {
  const files: string[] = [];
  for (const { inlinedFiles, file } of frames) {
    if (inlinedFiles) files.push(...inlinedFiles);
    if (file) files.push(file);
  }
  return files;
}

/**
 * The file to fix, given the crash stack. A report with no file in its frames may still name one in its headline, unless
 * that is the file of a helper whose caller is blamed.
 */
export function findGuiltyFile(frames: Frame[], headline: string, pc: Frame | undefined): string | null {
  const files = filesOf(frames);
  let guilty: string | undefined;
  let folder = "";
  for (const file of files) {
    // Generic code in fs/ that was called from fs/ext4/ points at ext4.
    const isMoreSpecific = !guilty || (file.startsWith(folder) && file.includes("/", folder.length));
    if (!isMoreSpecific || SHARED_CODE.test(file)) continue;
    guilty = file;
    folder = folderOf(file);
  }
  if (guilty) return guilty;
  const named = HEADLINE_FILE.exec(headline)?.[1];
  const file = named ? treePath(named) : (files[0] ?? null);
  if (!file || files.length > 0 || !frames.some(({ blamed }) => blamed)) return file;
  const isShared = SHARED_CODE.test(file) && (!file.endsWith(".h") || file.includes("include/"));
  return (pc ? builtInNoise(pc.function) : isShared) ? null : file;
}
