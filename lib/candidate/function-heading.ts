import { withoutSyscallWrapper } from "@/lib/crash/syscall-name";

/** Annotations that may stand before a function's name and take arguments of their own. */
const ANNOTATION = /\b(?:__printf|__scanf|__section|__aligned|__alloc_size|__attribute__)\s*\((?:[^()]|\([^()]*\))*\)/g;
const SYSCALL = /^(?:COMPAT_)?SYSCALL_DEFINE\d\((\w+)/;
const RUST_FUNCTION = /^\s*(?:pub(?:\([\w ]+\))? )?(?:(?:const|unsafe|async|extern "C") )*fn (\w+)/;

/** The name that a line starts to define. In kernel style only a definition starts in the first column. */
export function functionHeading(wholeLine: string): string | null {
  const line = wholeLine.slice(0, 300);
  const named = SYSCALL.exec(line) ?? RUST_FUNCTION.exec(line);
  if (named) return plainFunctionName(named[1] ?? "");
  if (!/^[A-Za-z_]/.test(line) || /;\s*$/.test(line) || /^(?:typedef|__(?:acquires|releases|must_hold))\b/.test(line))
    return null;
  return /^[\w\s*]*?(\w+)\s*\((?!\*)/.exec(line.replace(ANNOTATION, ""))?.[1] ?? null;
}

/** A frame's name as the source spells it: without a system call's wrapper prefix or a Rust path. */
export function plainFunctionName(name: string): string {
  return withoutSyscallWrapper(name.split("::").at(-1) ?? name);
}

/** A report may give a path with the build machine's folder before it, or only the end of it. */
export function isSameFile(framePath: string, treePath: string): boolean {
  const path = framePath.replace(/^(?:\.\.?\/)+/, "");
  return path === treePath || path.endsWith(`/${treePath}`) || treePath.endsWith(`/${path}`);
}
