import { mkdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Refusal } from "@/lib/errors";
import { createTemporaryFolder } from "@/lib/input/temporary-folder";
import { decodeText } from "@/lib/text/decode";
import { type Bench, type BenchRequest, type Build, type Run, type TestFiles, trouble } from "./bench";
import { readBuild } from "./build-output";
import { GUEST_INIT } from "./guest-init";
import { KernelBuilder } from "./kernel-builder";
import { type KernelConfig, readKernelConfig } from "./kernel-config";
import { crashOfReproducer, readConsole, runsForever } from "./read-console";
import { Sandbox } from "./sandbox";

const QEMU = "qemu-system-x86_64";
const PACKAGES = {
  git: "git",
  make: "make",
  gcc: "gcc",
  flex: "flex",
  bison: "bison",
  bc: "bc",
  cpio: "cpio",
  [QEMU]: "qemu-system-x86",
};
/** No network card, disk, shared folder or monitor: the serial port is the guest's only way out. */
const MACHINE = "-nodefaults -no-user-config -nic none -display none -serial stdio -no-reboot -m 2G -smp 2".split(" ");
const KERNEL_ARGUMENTS = "console=ttyS0 ignore_loglevel printk.devkmsg=on panic=-1 reboot=t nokaslr rdinit=/init";
/** A kernel with sanitizers takes minutes under emulation. */
const BOOT_SECONDS = { kvm: 120, emulated: 600 };
const COMPILE_SECONDS = 300;
const MAX_CONSOLE_BYTES = 8 * 1024 * 1024;

const textOf = (content: string | Uint8Array): string => decodeText(Buffer.from(content));

/** What the built-in runner works from, or why it cannot. */
export function readKernelFiles({
  reproducer,
  config,
}: TestFiles): { source: string; config: KernelConfig } | { problem: string } {
  if (!reproducer) return { problem: "There is no reproducer." };
  if (reproducer.language !== "c")
    return { problem: "The built-in runner runs only C reproducers, and this is a syz program." };
  if (!config) return { problem: "There is no kernel config." };
  const read = readKernelConfig(textOf(config));
  return "problem" in read ? read : { source: textOf(reproducer.content), config: read };
}

/** Builds an x86-64 kernel, and boots it in QEMU with an initramfs that holds only the reproducer. */
export class KernelBench implements Bench {
  private hasInitramfs = false;

  private constructor(
    private readonly request: BenchRequest,
    private readonly source: string,
    private readonly builder: KernelBuilder,
    private readonly sandbox: Sandbox,
    private readonly scratch: string,
  ) {}

  static async open(request: BenchRequest): Promise<KernelBench> {
    const files = readKernelFiles(request);
    if ("problem" in files) throw new Refusal("invalid_input", files.problem);
    if (process.platform !== "linux" || process.arch !== "x64")
      throw new Refusal(
        "unavailable",
        "The built-in runner needs an x86-64 Linux machine. Elsewhere, give your own commands.",
      );
    const sandbox = await Sandbox.open(request.settings.sandbox, request.stop);
    await sandbox.requirePrograms(PACKAGES);
    const builder = new KernelBuilder(request, files.config, sandbox);
    return new KernelBench(request, files.source, builder, sandbox, await createTemporaryFolder(tmpdir()));
  }

  private async makeInitramfs(): Promise<Build> {
    const folder = join(this.scratch, "guest");
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, "init.c"), GUEST_INIT);
    await writeFile(join(folder, "repro.c"), this.source);
    const script = [
      `gcc -w -static -DSECONDS=${this.request.settings.runSeconds} init.c -o init`,
      "gcc -w -static -pthread repro.c -o repro",
      "printf 'init\\nrepro\\n' | cpio --quiet -o -H newc -R 0:0 >initramfs",
    ].join(" && ");
    const mounts = [{ path: folder, writable: true }];
    const build = readBuild(
      await this.sandbox.run(["/bin/sh", "-c", script], { mounts, timeoutSeconds: COMPILE_SECONDS }),
    );
    this.hasInitramfs = build.outcome === "built";
    return build.outcome === "does_not_build" ? trouble("The reproducer does not compile.", build.output) : build;
  }

  async build(diff: string | null): Promise<Build> {
    // The reproducer takes a second, so it goes before the kernel.
    const guest = this.hasInitramfs ? null : await this.makeInitramfs();
    if (guest?.outcome === "trouble") return guest;
    return this.builder.build(diff, join(this.scratch, "bzImage"));
  }

  async run(): Promise<Run> {
    const { hasKvm } = this.sandbox;
    const processor = hasKvm ? ["-accel", "kvm", "-cpu", "host"] : ["-accel", "tcg", "-cpu", "max"];
    const boot = ["-kernel", "bzImage", "-initrd", "guest/initramfs", "-append", KERNEL_ARGUMENTS];
    const run = await this.sandbox.run([QEMU, ...MACHINE, ...processor, ...boot], {
      mounts: [{ path: this.scratch }],
      virtualises: true,
      timeoutSeconds: BOOT_SECONDS[hasKvm ? "kvm" : "emulated"] + this.request.settings.runSeconds,
      maxOutputBytes: MAX_CONSOLE_BYTES,
      hasSaidEnough: (output) => crashOfReproducer(output) !== null,
    });
    return readConsole(run, runsForever(this.source));
  }

  close(): Promise<void> {
    return rm(this.scratch, { recursive: true, force: true });
  }
}
