import { chmodSync } from "node:fs";
import { join } from "node:path";
import { type ScratchRepository, scratchRepository } from "./git-repository";
import { scratchFolder } from "./scratch";

const CONSOLES = join(import.meta.dirname, "../runner/fixtures");

/** Its "kernel" is the preprocessed source, which names the recorded console that booting it prints. */
const MAKEFILE = `tinyconfig olddefconfig:
\ttouch $(O)/.config
bzImage: $(O)/stamp
\tmkdir -p $(O)/arch/x86/boot
\tgcc -E -P kernel.c -o $(O)/arch/x86/boot/bzImage
$(O)/stamp:
\ttouch $@
`;

export const STAND_IN = {
  title: "WARNING in remove_proc_entry",
  reproducer: "int main(void) { return 0; }\n",
  config: "CONFIG_CAN=y\n",
};

/** A diff that replaces the stand-in kernel's one line. */
export function standInDiff(line: string): string {
  return `--- a/kernel.c\n+++ b/kernel.c\n@@ -1 +1 @@\n-crash\n+${line}\n`;
}

/** A tree that builds in milliseconds, and variables under which the real runner "boots" it without QEMU. */
export function standInKernel(): { tree: ScratchRepository; env: Record<string, string> } {
  const tree = scratchRepository();
  tree.commit("Start", { Makefile: MAKEFILE, "kernel.c": "crash\n" });
  const scripts = {
    flex: "",
    bison: "",
    bc: "",
    cpio: "cat",
    "qemu-system-x86_64": `cat "${CONSOLES}/$(cat bzImage).console"`,
  };
  const programs = scratchFolder(
    Object.fromEntries(Object.entries(scripts).map(([name, line]) => [name, `#!/bin/sh\n${line}\n`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(programs, name), 0o755);
  const env = {
    PATH: `${programs}:${process.env.PATH}`,
    OOPSDESK_SANDBOX_READ: `${programs}:${CONSOLES}`,
    OOPSDESK_BUILD_CACHE: scratchFolder(),
    OOPSDESK_KERNEL_TREE: tree.folder,
    OOPSDESK_DRAFT_RUNS: "2",
    OOPSDESK_KVM: "0",
  };
  return { tree, env };
}
