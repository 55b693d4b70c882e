/**
 * Where generic code lives, by the reason that is shown for skipping it. A function there is a helper only if many
 * unrelated folders reach it.
 */
export const HELPER_HOMES = {
  always: {
    "a locking primitive":
      "kernel/locking/*mutex* kernel/locking/*sem* kernel/locking/*spinlock* kernel/locking/*rw* include/asm-generic/q*lock.h",
    "the scheduler": "kernel/sched/wait_bit.c kernel/sched/swait.c kernel/sched/completion.c",
    "a work or timer helper": "kernel/time/timer.c kernel/time/hrtimer.c",
    "the memory allocator": "mm/slub.c mm/slab* mm/page_alloc.c mm/percpu.c mm/dmapool.c",
    "a register accessor": `lib/iomap*.c lib/logic_pio.c include/asm-generic/io.h arch/*/include/asm/io.h
      drivers/base/regmap/regmap.c drivers/pci/access.c`,
    "a string or copy helper": "arch/*/lib/* lib/string*.c lib/*copy*.c mm/maccess.c mm/usercopy.c",
    "a formatting helper": "lib/vsprintf.c lib/seq_buf.c lib/kstrtox.c",
    "a library function":
      "lib/bitmap*.c lib/find_bit.c lib/sort.c lib/list_sort.c lib/bsearch.c lib/lockref.c lib/percpu_counter.c lib/kfifo.c lib/scatterlist.c lib/hexdump.c lib/checksum.c lib/crc*.c",
    "an accessor": `include/linux/atomic/* include/asm-generic/bitops/* arch/*/include/asm/*bitops.h
      arch/*/include/asm/atomic* arch/*/include/asm/uaccess* include/linux/uaccess.h include/linux/page-flags.h
      include/linux/page_ref.h include/linux/*list*.h include/linux/rbtree* include/linux/fortify-string.h`,
  },
  "a generic wait": {
    "a generic wait": "mm/filemap.c mm/truncate.c kernel/workqueue.c kernel/sched/* kernel/time/*",
  },
  "a generic allocator": {
    "a generic allocator":
      "mm/* arch/*/mm/* kernel/dma/* net/core/skbuff.c net/core/page_pool.c drivers/iommu/dma-iommu.c",
  },
} as const;

/** Code that only takes a fault, reports one, or keeps or copies its callers' data. All of it counts, whoever calls it. */
export const MACHINERY_HOMES = {
  "a sanitizer": "mm/kasan/* mm/kmsan/* mm/kfence/* kernel/kcsan/* lib/ubsan.c kernel/cfi.c arch/*/kernel/cfi.c",
  "exception entry": "arch/*/mm/fault.c arch/*/kernel/traps.c arch/*/mm/extable.c",
  "a data structure helper": `lib/idr.c lib/radix-tree.c lib/rbtree.c lib/xarray.c lib/maple_tree.c lib/interval_tree.c lib/timerqueue.c
    lib/llist.c lib/plist.c lib/rhashtable.c`,
  "a register accessor": "drivers/base/regmap/regmap-mmio.c",
  "a string or copy helper": "arch/*/lib/*.S lib/*_user.c",
  "reporting code": `rust/helpers/bug.c kernel/panic.c lib/bug.c lib/dump_stack.c lib/nmi_backtrace.c lib/stackdepot.c lib/list_debug.c
    kernel/watchdog_perf.c arch/x86/kernel/nmi.c arch/*/kernel/dumpstack* arch/*/kernel/stacktrace.c`,
} as const;
