"use client";

import { type ReactNode, useEffect, useState } from "react";
import { createPortal, flushSync } from "react-dom";
import { useShortcuts } from "@/components/ui/shortcuts";
import { type Place, placeKey } from "@/lib/review/place";
import { CommentBox } from "./comment-box";
import { type DraftReview, useDraftReview } from "./draft-review";
import { currentLine, focusLine, lineAtPlace, lineOf, moveCursor, placeOf } from "./line-cursor";

function Comments({ draft }: { draft: DraftReview }): ReactNode {
  const [editing, setEditing] = useState<Place>();
  const [isOnPage, setOnPage] = useState(false);
  // At once, so that the keys typed right after "c" are text.
  const edit = (line: HTMLElement | null | undefined): void => {
    if (line) flushSync(() => setEditing(placeOf(line)));
  };
  useShortcuts([
    { keys: "n", label: "Next line", run: () => moveCursor(1, "line") },
    { keys: "p", label: "Previous line", run: () => moveCursor(-1, "line") },
    { keys: "Shift+N", label: "Next change", run: () => moveCursor(1, "change") },
    { keys: "Shift+P", label: "Previous change", run: () => moveCursor(-1, "change") },
    { keys: "c", label: "Comment on this line", run: () => edit(currentLine().line) },
  ]);
  useEffect(() => {
    setOnPage(true);
    const onClick = (event: MouseEvent): void => {
      const line = lineOf(event.target);
      if (!line || (event.target as Element).closest("[data-comment]") || !(event.target as Node).isConnected) return;
      const inMargin =
        event.clientX - line.getBoundingClientRect().left < Number.parseFloat(getComputedStyle(line).paddingLeft);
      if (inMargin || line.dataset.line === "0") setEditing(placeOf(line));
      else if (document.getSelection()?.isCollapsed) focusLine(line);
    };
    document.addEventListener("click", onClick);
    document.documentElement.dataset.reviewing = "";
    return () => {
      document.removeEventListener("click", onClick);
      delete document.documentElement.dataset.reviewing;
    };
  }, []);
  if (!isOnPage) return null;

  const isEdited = (place: Place): boolean => editing !== undefined && placeKey(place) === placeKey(editing);
  const blank = editing && !draft.comments.some(isEdited) ? [{ ...editing, text: "", severity: null }] : [];
  return [...draft.comments, ...blank].map((comment) => {
    const line = lineAtPlace(comment);
    if (!line || (!comment.text.trim() && !isEdited(comment))) return null;
    const close = (): void => {
      focusLine(line);
      setEditing(undefined);
      draft.flush().catch(() => {});
    };
    const box = (
      <CommentBox
        comment={comment}
        isEditing={isEdited(comment)}
        onEdit={() => edit(line)}
        onChange={draft.change}
        onClose={close}
      />
    );
    return createPortal(box, line, placeKey(comment));
  });
}

/** Puts the reader's comments under the lines that the server drew, and takes the keys and clicks that add more. */
export function InlineComments(): ReactNode {
  const draft = useDraftReview();
  return draft && <Comments draft={draft} />;
}
