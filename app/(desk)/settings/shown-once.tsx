import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/page";

/** A token or one-time link. Only its hash is stored, so this is the one chance to copy it. */
export function ShownOnce({ secret, children }: { secret: string; children: ReactNode }): ReactNode {
  return (
    <Notice tone="accent">
      <p>{children}</p>
      <div className="mt-1.5 flex items-center gap-3 text-ink">
        <output className="wrap-anywhere grow font-mono text-xs">{secret}</output>
        <CopyButton small text={secret} />
      </div>
    </Notice>
  );
}
