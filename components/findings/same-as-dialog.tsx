"use client";

import type { ReactNode } from "react";
import { useReply } from "@/components/api/use-lookup";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/page";
import { wordOverlap } from "@/lib/series/word-overlap";
import type { ListedFinding } from "@/lib/services/findings/list-findings";

type Props = { finding: ListedFinding; onPick: (id?: number) => void; onClose: () => void };

/** Offers the series' human findings, the likeliest first and ready for Enter. */
export function SameAsDialog({ finding: { text, posting }, onPick, onClose }: Props): ReactNode {
  const { result, error } = useReply("GET /findings", { seriesId: posting.seriesId, byAi: false, perPage: 200 });
  const humans = result?.items.toSorted((a, b) => wordOverlap(text, b.text) - wordOverlap(text, a.text));
  const pick = (id?: number): void => {
    onClose();
    onPick(id);
  };
  return (
    <Dialog title="Which human finding does it repeat?" wide onClose={onClose}>
      <p className="wrap-anywhere text-muted">{text}</p>
      {error && <Notice tone="bad">{error}</Notice>}
      {!humans && !error && <p role="status">Loading…</p>}
      {humans?.map((human, index) => (
        <button
          key={human.id}
          type="button"
          // biome-ignore lint/a11y/noAutofocus: it arrives after the dialog has opened, and is what the dialog is for
          autoFocus={index === 0}
          className="wrap-anywhere rounded-md border px-3 py-2 text-left hover:bg-raised"
          onClick={() => pick(human.id)}
        >
          <span className="line-clamp-3">{human.text}</span>
          <span className="text-muted text-xs">{human.authorName}</span>
        </button>
      ))}
      {humans && (
        <Button autoFocus={humans.length === 0} className="self-start" onClick={() => pick()}>
          One that is not recorded here
        </Button>
      )}
    </Dialog>
  );
}
