import { accessSync, constants, existsSync } from "node:fs";
import { messageOf, Refusal } from "@/lib/errors";
import { type ProgramLimits, type ProgramRun, runProgram } from "./run-program";
import type { SandboxSettings } from "./settings";

/** A folder or file of the host that a command gets. `at` is where it appears, by default in the same place. */
export type Mount = { path: string; at?: string; writable?: boolean };

export type Confinement = ProgramLimits & {
  /** Later ones cover earlier ones. The command starts in the first. */
  mounts?: Mount[];
  variables?: Record<string, string>;
  /** Gives it /dev/kvm, if the user has that. */
  virtualises?: boolean;
};

/** Programs and libraries. Of /etc, only what finds them. */
const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"];
const ISOLATION = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];
const KVM = "/dev/kvm";
const PROBE_SECONDS = 30;

function canOpenKvm(): boolean {
  try {
    accessSync(KVM, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Runs code that came with a patch, under bubblewrap: without network, and with no file or variable but those given. */
export class Sandbox {
  readonly hasKvm: boolean;

  private constructor(
    private readonly settings: SandboxSettings,
    readonly confines: boolean,
    private readonly stop?: AbortSignal,
  ) {
    this.hasKvm = settings.mayUseKvm && canOpenKvm();
  }

  static async open(settings: SandboxSettings, stop?: AbortSignal): Promise<Sandbox> {
    const missing = settings.readable.find((path) => !existsSync(path));
    if (missing) throw new Refusal("invalid_input", `OOPSDESK_SANDBOX_READ names ${missing}, which does not exist.`);
    const sandbox = new Sandbox(settings, true, stop);
    const problem = await sandbox.run(["/bin/sh", "-c", ":"], { timeoutSeconds: PROBE_SECONDS }).then(
      ({ status, output }) => (status === 0 ? null : `bubblewrap does not work here (${output.trim()})`),
      (error) => (error.code === "ENOENT" ? "bwrap is missing: install the package bubblewrap" : messageOf(error)),
    );
    stop?.throwIfAborted();
    if (!problem) return sandbox;
    if (settings.isDisposable) return new Sandbox(settings, false, stop);
    throw new Refusal(
      "unavailable",
      `A patch can run any code while it builds, and there is no sandbox: ${problem}. ` +
        "On a machine that holds nothing of value, set OOPSDESK_DISPOSABLE_MACHINE=1 to go without.",
    );
  }

  /** Where a command finds the mount. */
  placeOf({ path, at = path }: Mount): string {
    return this.confines ? at : path;
  }

  private bubblewrap({ mounts = [], virtualises }: Confinement): string[] {
    const { readable, hidden } = this.settings;
    const shown = [...SYSTEM, ...readable];
    const exposed = hidden.filter((path) => existsSync(path) && shown.some((top) => path.startsWith(`${top}/`)));
    const [first] = mounts;
    return [
      ...["bwrap", ...ISOLATION, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
      ...shown.flatMap((path) => ["--ro-bind-try", path, path]),
      ...exposed.flatMap((path) => ["--tmpfs", path]),
      ...(virtualises && this.hasKvm ? ["--dev-bind", KVM, KVM] : []),
      ...mounts.flatMap((mount) => [mount.writable ? "--bind" : "--ro-bind", mount.path, this.placeOf(mount)]),
      ...["--chdir", first ? this.placeOf(first) : "/", "--"],
    ];
  }

  run(command: string[], confinement: Confinement): Promise<ProgramRun> {
    const env = { PATH: process.env.PATH ?? "/usr/bin:/bin", HOME: "/tmp", LC_ALL: "C", ...confinement.variables };
    return runProgram(
      // Through env, a missing program is an exit status in both cases.
      this.confines ? [...this.bubblewrap(confinement), ...command] : ["/usr/bin/env", ...command],
      { cwd: confinement.mounts?.[0]?.path ?? "/", env },
      { stop: this.stop, ...confinement },
    );
  }

  /** `packages` says which Debian package has each program. They are looked for where they will run. */
  async requirePrograms(packages: Record<string, string>): Promise<void> {
    const script = 'for name; do command -v "$name" >/dev/null || echo "$name"; done';
    const { output } = await this.run(["/bin/sh", "-c", script, "sh", ...Object.keys(packages)], {
      timeoutSeconds: PROBE_SECONDS,
    });
    const missing = output.split("\n").filter((name) => name in packages);
    if (missing.length === 0) return;
    const install = `apt install ${missing.map((name) => packages[name]).join(" ")}`;
    throw new Refusal("unavailable", `Testing needs ${missing.join(", ")}. On Debian or Ubuntu: ${install}`);
  }
}
