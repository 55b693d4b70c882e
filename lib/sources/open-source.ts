import { syncLoreThread } from "./lore-thread";
import { syncManagerFolder } from "./manager-workdir";
import { syncPatchwork } from "./patchwork-sync";
import { syncPublicInbox } from "./public-inbox";
import { SiteClient, type SiteOptions } from "./site-client";
import type { SourceConfig } from "./source-config";
import type { Checkpoints, SyncStep } from "./sync-step";
import { syncSyzbot } from "./syzbot-sync";

/** The steps that bring a source up to date from its checkpoints. */
export function openSource(
  config: SourceConfig,
  checkpoints: Checkpoints,
  site: SiteOptions,
): AsyncGenerator<SyncStep> {
  switch (config.kind) {
    case "syzbot":
      return syncSyzbot(new SiteClient(config.address, site), config, checkpoints, new Date());
    case "public-inbox":
      return syncPublicInbox(config.path, checkpoints, config.since ? new Date(config.since) : undefined);
    case "lore":
      return syncLoreThread(new SiteClient(config.address, site), config.messageId);
    case "patchwork":
      return syncPatchwork(new SiteClient(config.address, site), config, checkpoints);
    case "workdir":
      return syncManagerFolder(config.path, checkpoints);
  }
}
