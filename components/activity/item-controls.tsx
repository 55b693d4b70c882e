"use client";

import { type ReactNode, useRef } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { CommandButtons } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import type { Item } from "@/lib/services/activity/items";
import { useHandOver } from "./use-hand-over";

const { Textarea } = controlsFor<"POST /series/{id}/notes">();

type Props = { item: Item; isWatching: boolean; canAssign: boolean };

export function HandOverButtons({ item, ...options }: Props): ReactNode {
  const { commands, dialog } = useHandOver(() => [item], options);
  return (
    <>
      <CommandButtons small commands={commands} />
      {dialog}
    </>
  );
}

export function NoteForm({ item }: { item: Item }): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useShortcuts([{ keys: "o", label: "Write a note (Ctrl+Enter adds it)", run: () => field.current?.focus() }]);
  return (
    <ApiForm
      inline
      reset
      route={item.kind === "cluster" ? "POST /clusters/{id}/notes" : "POST /series/{id}/notes"}
      input={{ id: item.id }}
      submit="Add note"
      onDone={() => field.current?.blur()}
    >
      <Textarea
        ref={field}
        name="text"
        required
        rows={1}
        aria-label="Note for the team"
        placeholder="A note; @name tells them"
        className="field-sizing-content grow basis-40"
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
          key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
        }
      />
    </ApiForm>
  );
}
