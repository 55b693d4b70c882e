"use client";

import { createContext, type ReactNode, useContext, useEffect, useRef, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { showToast } from "@/components/ui/toast";
import { messageOf } from "@/lib/errors";
import { placeKey } from "@/lib/review/place";
import type { DraftComment } from "@/lib/services/reviews/review-comments";

export type DraftReview = {
  comments: DraftComment[];
  change: (comment: DraftComment) => void;
  /** Resolves when the server has all that was typed. */
  flush: () => Promise<void>;
  /** After the server's draft has changed, as when a review is finished. */
  reload: () => Promise<void>;
};

const SAVE_AFTER_MS = 600;

const Draft = createContext<DraftReview | null>(null);

/** Null for someone who cannot review. */
export function useDraftReview(): DraftReview | null {
  return useContext(Draft);
}

type Props = { postingId: number; initial: DraftComment[]; children: ReactNode };

/** Holds the reader's comments on a posting, and keeps the server's copy up to date, one request at a time. */
export function DraftReviewProvider({ postingId, initial, children }: Props): ReactNode {
  const [comments, setComments] = useState(initial);
  const unsaved = useRef(new Map<string, DraftComment>());
  const saving = useRef(Promise.resolve());

  const send = async (): Promise<void> => {
    for (const [key, comment] of unsaved.current) {
      await callApi("PUT /postings/{id}/comments", { id: postingId, ...comment }, { keepalive: true });
      if (unsaved.current.get(key) === comment) unsaved.current.delete(key);
    }
  };
  const flush = (): Promise<void> => {
    saving.current = saving.current.then(send, send);
    return saving.current;
  };
  const save = (): Promise<void> =>
    flush().catch((error) =>
      showToast({ message: `Your comment is not saved yet. ${messageOf(error)}`, isError: true }),
    );
  const reload = async (): Promise<void> => {
    const { comments: stored } = await callApi("GET /postings/{id}/comments", { id: postingId });
    const typed = unsaved.current;
    setComments([...stored.filter((comment) => !typed.has(placeKey(comment))), ...typed.values()]);
  };
  const change = (comment: DraftComment): void => {
    unsaved.current.set(placeKey(comment), comment);
    setComments((all) => [...all.filter((other) => placeKey(other) !== placeKey(comment)), comment]);
    setTimeout(() => unsaved.current.get(placeKey(comment)) === comment && save(), SAVE_AFTER_MS);
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: both read only refs and the posting
  useEffect(() => {
    // Back shows the page as it was first drawn.
    reload().catch(() => {});
    const warn = (event: BeforeUnloadEvent): void => {
      if (unsaved.current.size === 0) return;
      save();
      event.preventDefault();
    };
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, []);

  return <Draft value={{ comments, change, flush: () => flush(), reload }}>{children}</Draft>;
}
