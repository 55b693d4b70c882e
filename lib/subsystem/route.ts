import type { Crash } from "@/lib/crash/crash";

/** `rule` says in words what matched. */
export type SubsystemMatch = { name: string; rule: string };

const RULES: [RegExp, string][] = [
  [/^(?:net|drivers)\/(bluetooth|netfilter|usb|sctp|media|input|scsi)\//, "$1"],
  [/^net\/(?:mac80211|wireless)\/|^drivers\/net\/wireless\//, "wireless"],
  [/^(?:drivers\/|include\/)?net\//, "net"],
  [/^(?:fs|kernel)\/(\w+)\//, "$1"],
  [/^(fs|mm|block|crypto|sound|kernel)\//, "$1"],
];

/** The subsystems that a set of changed files belongs to, best first. */
export function routePaths(paths: string[]): SubsystemMatch[] {
  const matches = new Map<string, SubsystemMatch>();
  for (const path of paths) {
    const rule = RULES.find(([pattern]) => pattern.test(path));
    const match = rule?.[0].exec(path);
    if (!rule || !match) continue;
    const name = rule[1].replace("$1", match[1] ?? "");
    if (!matches.has(name)) matches.set(name, { name, rule: `${path} is under ${match[0]}` });
  }
  return [...matches.values()];
}

/** The subsystems that should look at a crash, best first. */
export function routeCrash(crash: Crash): SubsystemMatch[] {
  return routePaths(crash.guiltyFile ? [crash.guiltyFile] : []);
}
