import { type Build, trouble } from "./bench";
import type { ProgramRun } from "./run-program";

export const COMPILER_ERROR = /^\S+:\d+(?::\d+)?: (?:fatal )?error: |^error\[E\d+\]|undefined reference to /m;
/** The machine's fault, not the patch's. */
const EXHAUSTED = /No space left on device|Disk quota exceeded|Killed signal terminated|Cannot allocate memory/;
const MAX_EXCERPT_CHARACTERS = 4000;

/** What only some configs need, so that it shows in a failed build. */
const PACKAGES: [RegExp, string][] = [
  [/\b(?:g|lib)elf\.h: No such file/, "libelf-dev"],
  [/\bopenssl\/\w+\.h: No such file/, "libssl-dev"],
  [/\b(?:stdio|stdlib|errno)\.h: No such file|cannot find -lc\b/, "libc6-dev"],
  [/pahole.* is not available/, "pahole"],
  [/\bxz: (?:command )?not found/, "xz-utils"],
  [/\blz4c?: (?:command )?not found/, "lz4"],
  [/\bzstd: (?:command )?not found/, "zstd"],
  [/\bperl: (?:command )?not found/, "perl"],
  [/\bpython3: (?:command )?not found/, "python3"],
  [/\bopenssl: (?:command )?not found/, "openssl"],
];

/** From the first compiler error on, else the end. */
export function errorPart(output: string): string {
  const start = output.search(COMPILER_ERROR);
  const part = start < 0 ? output.slice(-MAX_EXCERPT_CHARACTERS) : output.slice(start, start + MAX_EXCERPT_CHARACTERS);
  return part.trim();
}

export function readBuild({ status, cutOff, output }: ProgramRun): Build {
  if (cutOff) return trouble(`The build ${cutOff}.`, output);
  if (status === 0) return { outcome: "built", output };
  const lacking = PACKAGES.find(([sign]) => sign.test(output))?.[1];
  if (lacking)
    return trouble(`The build needs the package ${lacking}. On Debian or Ubuntu: apt install ${lacking}`, output);
  if (EXHAUSTED.test(output)) return trouble("The build ran out of memory or disk.", output);
  if (status >= 126) return trouble(`The build could not be started, or was killed (exit ${status}).`, output);
  return { outcome: "does_not_build", output };
}
