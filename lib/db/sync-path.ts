import { closeSync, fsyncSync, openSync } from "node:fs";

/** A new or renamed file survives a power cut only once its folder is synced too. */
export function syncPath(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
