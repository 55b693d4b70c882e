import { isMadeUpId } from "./message";

/** Where the kernel's public archive shows a message, if it went to a list that is kept there. */
export function archiveUrl(messageId: string): string | null {
  return isMadeUpId(messageId)
    ? null
    : `https://lore.kernel.org/all/${encodeURIComponent(messageId).replace("%40", "@")}/`;
}
