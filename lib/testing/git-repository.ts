import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "./scratch";

export type ScratchRepository = {
  folder: string;
  git: (...args: string[]) => string;
  /** Writes the files, commits them and returns the hash. */
  commit: (message: string, files: Record<string, string>, date?: string) => string;
};

/** An empty git repository that ignores the user's configuration, removed when the test ends. */
export function scratchRepository(): ScratchRepository {
  const folder = scratchFolder();
  const run = (args: string[], date = "2026-01-01T00:00:00Z"): string =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    }).trim();
  run(["init", "--quiet", "--initial-branch=main"]);
  return {
    folder,
    git: (...args) => run(args),
    commit: (message, files, date) => {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), text);
      }
      run(["add", "--all"]);
      run(["commit", "--quiet", "--allow-empty", "--message", message], date);
      return run(["rev-parse", "HEAD"]);
    },
  };
}
