import type { SyzbotList } from "./syzbot-sync";

export const SOURCE_KINDS = ["syzbot", "public-inbox", "lore", "patchwork", "workdir"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** Stored as JSON, so its field names are permanent. `since` is a day, as YYYY-MM-DD. */
export type SourceConfig =
  | { kind: "syzbot"; address: string; namespace: string; subsystem?: string; lists: SyzbotList[] }
  | { kind: "public-inbox"; path: string; since?: string }
  | { kind: "lore"; address: string; messageId: string }
  | { kind: "patchwork"; address: string; project: string; since: string }
  | { kind: "workdir"; path: string };

export const PUBLIC_PATCHWORK = "https://patchwork.kernel.org/";

/** What it reads, and from where. */
export function describeSource(config: SourceConfig): { name: string; location: string } {
  switch (config.kind) {
    case "syzbot": {
      const scope = [config.namespace, config.subsystem].filter(Boolean).join(" / ");
      return { name: `syzbot ${scope}`, location: config.address };
    }
    case "public-inbox":
      return { name: "public-inbox mirror", location: config.path };
    case "lore":
      return { name: `Thread <${config.messageId}>`, location: config.address };
    case "patchwork":
      return { name: `Patchwork ${config.project}`, location: config.address };
    case "workdir":
      return { name: "syz-manager workdir", location: config.path };
  }
}

/** Two configurations that differ only in how much they read are one source. The form is stored. */
export function sourceKey(config: SourceConfig): string {
  const { kind, address, path, namespace, subsystem, messageId, project }: Record<string, unknown> = config;
  return [kind, address ?? path, namespace, subsystem, messageId, project].filter(Boolean).join(" ");
}

/** What a source's progress counts. */
export const PROGRESS_UNITS: Record<SourceKind, string> = {
  syzbot: "bugs",
  "public-inbox": "messages",
  lore: "threads",
  patchwork: "series and patches",
  workdir: "crash folders",
};
