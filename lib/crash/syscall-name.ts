/** What SYSCALL_DEFINE, each architecture and older kernels put before a system call's name. */
const WRAPPER =
  /^(?:__(?<architecture>x64|ia32|x32|arm64|riscv|s390x?|powerpc)_|__se_|__do_)?(?:(?:compat_)?(?:sys|SyS|SYSC)|C_SYSC)_(?=\w)/;

/** The system call that a function wraps, as SYSCALL_DEFINE names it. Null for any other function. */
export function syscallOf(name: string): string | null {
  const wrapper = WRAPPER.exec(name);
  return wrapper && name.slice(wrapper[0].length);
}

/** A function's name without a system call's wrapper. */
export function withoutSyscallWrapper(name: string): string {
  return syscallOf(name) ?? name;
}

/**
 * The names that a title may give a system call, syzbot's first. It writes "sys_x" or "x", by which wrapper the compiler
 * kept, and both are one bug. Empty for any other function.
 */
export function syscallTitleNames(name: string): string[] {
  const call = name.startsWith("ksys_") ? name.slice("ksys_".length) : syscallOf(name);
  if (!call) return [];
  const architecture = WRAPPER.exec(name)?.groups?.architecture;
  return architecture ? [name.slice(`__${architecture}_`.length), call] : [call, `sys_${call}`];
}
