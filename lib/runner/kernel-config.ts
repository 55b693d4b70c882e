/** What the guest needs to start its initramfs and to speak on the serial port. */
const NEEDED_TO_BOOT = [
  ...["64BIT", "PRINTK", "BUG", "KALLSYMS", "TTY", "SERIAL_8250", "SERIAL_8250_CONSOLE"],
  ...["BLK_DEV_INITRD", "BINFMT_ELF", "PROC_FS", "SYSFS", "DEVTMPFS"],
];
/** Where tinyconfig's choice would break threads, garble stacks or slow each build. A fragment may overrule these. */
const FRAGMENT_DEFAULTS = ["MULTIUSER", "FUTEX", "UNWINDER_FRAME_POINTER", "KERNEL_GZIP"];
const OPTION = /^(?:CONFIG_\w+=.*|# CONFIG_\w+ is not set)$/;
const HEADER = /^# Linux\/(\w+) .*Kernel Configuration/m;
const OTHER_ARCHITECTURE = /^CONFIG_(ARM64|ARM|RISCV|S390|PPC|MIPS|LOONGARCH|X86_32)=y/m;
/** The smallest generated config sets more options than this, and no fragment does. */
const MOST_OPTIONS_OF_A_FRAGMENT = 1000;

export type KernelConfig = {
  /** The make target that `options` go on top of. A full config has none. */
  base: "tinyconfig" | null;
  options: string;
};

export function readKernelConfig(text: string): KernelConfig | { problem: string } {
  const given = text.split(/\r\n?|\n/).flatMap((line) => OPTION.exec(line.trim())?.[0] ?? []);
  if (given.length === 0) return { problem: "The config sets no CONFIG_ option." };
  const named = HEADER.exec(text)?.[1];
  const other = OTHER_ARCHITECTURE.exec(text)?.[1] ?? (named?.startsWith("x86") ? undefined : named);
  if (other) return { problem: `The config is for ${other.toLowerCase()}, and the built-in runner boots only x86-64.` };
  const isFull = named !== undefined || given.length > MOST_OPTIONS_OF_A_FRAGMENT;
  const enabled = (names: string[]): string[] => names.map((name) => `CONFIG_${name}=y`);
  // Of two lines for one option, kconfig takes the later.
  const lines = [...(isFull ? [] : enabled(FRAGMENT_DEFAULTS)), ...given, ...enabled(NEEDED_TO_BOOT)];
  return { base: isFull ? null : "tinyconfig", options: `${lines.join("\n")}\n` };
}
