import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type BenchRequest, type Build, trouble } from "./bench";
import { checkOut } from "./borrowed-repository";
import { BuildCache, execute, removeBuildFolder } from "./build-cache";
import { readBuild } from "./build-output";
import type { KernelConfig } from "./kernel-config";
import type { Mount, Sandbox } from "./sandbox";

const IMAGE = "out/arch/x86/boot/bzImage";
const MAKE = 'make -s ARCH=x86_64 O="$OUT"';
/** Fixed, or every build would compile and link its version string anew. */
const BUILD_STAMP = {
  KBUILD_BUILD_USER: "oopsdesk",
  KBUILD_BUILD_HOST: "oopsdesk",
  KBUILD_BUILD_VERSION: "1",
  KBUILD_BUILD_TIMESTAMP: "1 Jan 2000",
};

/**
 * Builds a commit once, and each patch in a copy of that build. No patch can write to the kept build, so none can spoil
 * the control or a rival. Every build runs in the entry's `work` folder, since make starts over when a path changes.
 */
export class KernelBuilder {
  private readonly cache: BuildCache;

  constructor(
    private readonly request: BenchRequest,
    private readonly config: KernelConfig,
    private readonly sandbox: Sandbox,
  ) {
    const onWait = (): unknown => request.onActivity?.("Waiting for another build to end");
    this.cache = new BuildCache(request.settings.cache, onWait, request.stop);
  }

  /** Leaves the kernel in the file `image`. */
  async build(diff: string | null, image: string): Promise<Build> {
    const compiler = await this.sandbox.run(["gcc", "--version"], { timeoutSeconds: 30 });
    const inputs = [this.request.commit, this.config, compiler.output, this.sandbox.confines];
    return this.cache.using(createHash("sha256").update(JSON.stringify(inputs)).digest("hex"), async (entry) => {
      const [base, work] = [join(entry, "base"), join(entry, "work")];
      await removeBuildFolder(work);
      try {
        if (!existsSync(base)) {
          const first = await this.buildBase(entry);
          if (first.outcome !== "built") return first;
        }
        const build: Build = diff ? await this.buildPatched(base, work, diff) : { outcome: "built", output: "" };
        if (build.outcome !== "built") return build;
        const made = join(diff ? work : base, IMAGE);
        // A patched Makefile may have left a link to a file of the host.
        if ((await realpath(made).catch(() => null)) !== made || !(await stat(made)).isFile())
          return trouble("The build left no bzImage.", build.output);
        await copyFile(made, image);
        return build;
      } finally {
        await removeBuildFolder(work);
      }
    });
  }

  private async make(work: string, before: string[] = []): Promise<Build> {
    const out: Mount = { path: join(work, "out"), at: "/sandbox/out", writable: true };
    const script = [...before, `${MAKE} -j${availableParallelism()} bzImage`].join(" && ");
    const run = await this.sandbox.run(["/bin/sh", "-c", script], {
      mounts: [{ path: join(work, "source"), at: "/sandbox/source" }, out],
      variables: { ...BUILD_STAMP, OUT: this.sandbox.placeOf(out) },
      timeoutSeconds: this.request.settings.testTimeout,
    });
    return readBuild(run);
  }

  /** A build that was stopped or ran out of time goes on where it was. */
  private async buildBase(entry: string): Promise<Build> {
    const { tree, commit, onActivity } = this.request;
    const [unfinished, work] = [join(entry, "unfinished"), join(entry, "work")];
    await onActivity?.("Building this commit and config for the first time, which takes minutes");
    if (existsSync(unfinished)) await rename(unfinished, work);
    else {
      await checkOut(tree, commit, join(work, "source"));
      await rm(join(work, "source/.git"), { recursive: true });
      await mkdir(join(work, "out"));
    }
    let build: Build | undefined;
    try {
      await writeFile(join(work, "out/wanted.config"), this.config.options);
      const start = this.config.base ? `${MAKE} ${this.config.base} >/dev/null` : ': >"$OUT/.config"';
      const merge = 'cat "$OUT/wanted.config" >>"$OUT/.config"';
      const quietly = '>"$OUT/config.log" 2>&1 || { cat "$OUT/config.log"; false; }';
      build = await this.make(work, [start, merge, `{ ${MAKE} olddefconfig ${quietly}; }`]);
      return build;
    } finally {
      await rename(work, build?.outcome === "built" ? join(entry, "base") : unfinished);
    }
  }

  private async buildPatched(base: string, work: string, diff: string): Promise<Build> {
    const [source, patch] = [join(work, "source"), join(work, "patch.diff")];
    await mkdir(work);
    // Links do for the source: git replaces the files that it patches, and the build may only read them.
    await execute("cp", ["-al", join(base, "source"), source]);
    await execute("cp", ["-a", "--reflink=auto", join(base, "out"), join(work, "out")]);
    await writeFile(patch, diff);
    const { status, output } = await this.sandbox.run(["git", "apply", "--whitespace=nowarn", patch], {
      mounts: [{ path: source, writable: true }, { path: patch }],
      variables: { GIT_CEILING_DIRECTORIES: work },
      timeoutSeconds: this.request.settings.testTimeout,
    });
    if (status !== 0) return trouble("The patch could not be put on the kept build.", output);
    // Without a terminal, the options that a patch adds take their defaults.
    return this.make(work);
  }
}
