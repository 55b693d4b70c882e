"use client";

import { type ReactNode, useRef } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Button } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import type { Item } from "@/lib/services/activity/items";
import { useHandOver } from "./use-hand-over";

const { Textarea } = controlsFor<"POST /series/{id}/notes">();

type Props = { item: Item; isWatching: boolean; canAssign: boolean };

export function HandOverButtons({ item, isWatching, canAssign }: Props): ReactNode {
  const { assign, watch, dialog } = useHandOver();
  const commands = [
    ...(canAssign ? [{ keys: "Shift+A", label: "Assign", run: () => assign([item]) }] : []),
    { keys: "w", label: isWatching ? "Unwatch" : "Watch", run: () => watch([item], !isWatching) },
  ];
  useShortcuts(commands);
  return (
    <>
      {commands.map(({ keys, label, run }) => (
        <Button key={keys} small aria-keyshortcuts={keys} onClick={run}>
          {label} <KeyHint keys={keys.replace("Shift+", "")} />
        </Button>
      ))}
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
