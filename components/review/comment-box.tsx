"use client";

import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { Options } from "@/components/labelled-options";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Select, Textarea } from "@/components/ui/field";
import { SEVERITIES, type Severity } from "@/lib/cost/finding";
import type { DraftComment } from "@/lib/services/reviews/review-comments";

const BOX =
  "my-1 max-w-2xl whitespace-pre-wrap rounded-md border border-accent bg-surface p-2 font-sans text-ink text-sm";

type Props = {
  comment: DraftComment;
  isEditing: boolean;
  onEdit: () => void;
  onChange: (comment: DraftComment) => void;
  onClose: () => void;
};

function Editor({ comment, onChange, onClose }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.setSelectionRange(field.current.value.length, field.current.value.length), []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" && !(event.key === "Enter" && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    onClose();
  };
  return (
    <fieldset data-comment aria-label="Draft comment" className={`${BOX} flex flex-col gap-2`} onKeyDown={onKeyDown}>
      <Textarea
        ref={field}
        autoFocus
        aria-label="Comment"
        rows={Math.max(3, comment.text.split("\n").length)}
        maxLength={10_000}
        className="font-mono text-xs"
        value={comment.text}
        onChange={(event) => onChange({ ...comment, text: event.target.value })}
      />
      <div className="flex flex-wrap items-center gap-2">
        <Select
          aria-label="Make it a finding"
          className="w-auto"
          value={comment.severity ?? ""}
          onChange={(event) => onChange({ ...comment, severity: (event.target.value || null) as Severity | null })}
        >
          <option value="">Only a comment</option>
          <Options of={SEVERITIES.map((severity) => [severity, `${severity} finding`])} />
        </Select>
        <Button small onClick={onClose}>
          Done
        </Button>
        <span className="text-muted text-xs">Esc closes it. Saved as you type; empty it to remove it.</span>
      </div>
    </fieldset>
  );
}

export function CommentBox(props: Props): ReactNode {
  const { comment, isEditing, onEdit } = props;
  if (isEditing) return <Editor {...props} />;
  return (
    <button type="button" data-comment className={`${BOX} block w-full text-left`} onClick={onEdit}>
      <Badge tone="accent">Draft</Badge> {comment.severity && <Badge tone="bad">{comment.severity} finding</Badge>}{" "}
      {comment.text}
    </button>
  );
}
