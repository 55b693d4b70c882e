"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { FindingFields } from "@/components/findings/finding-fields";
import { Button } from "@/components/ui/button";
import { Dialog, KeyHint } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { useShortcuts } from "@/components/ui/shortcuts";
import { suggestClass } from "@/lib/cost/finding";

const { Checkbox, Input, Select } = controlsFor<"POST /postings/{id}/findings">();

type Quote = { text: string; messageId?: number };
type Selected = Quote & { top: number; left: number };
type Props = { postingId: number; patches: { number: number; title: string; paths: string[] }[] };

const BUTTON_ROOM = { width: 170, height: 44 };

function selectedInReply(): Selected | null {
  const selection = document.getSelection();
  const text = selection?.toString().trim();
  if (!selection || !text) return null;
  const range = selection.getRangeAt(0);
  // A triple click on a reply's last paragraph ends outside the reply, so only the start counts.
  const start = range.startContainer instanceof Element ? range.startContainer : range.startContainer.parentElement;
  const reply = start?.closest<HTMLElement>("[data-reply]");
  if (!reply) return null;
  const { bottom, left } = range.getBoundingClientRect();
  return {
    text,
    messageId: Number(reply.dataset.reply),
    top: Math.min(bottom + 6, window.innerHeight - BUTTON_ROOM.height),
    left: Math.min(left, window.innerWidth - BUTTON_ROOM.width),
  };
}

/** The button that adds a finding, and the one that appears under text selected in a reply. */
export function NewFinding({ postingId, patches }: Props): ReactNode {
  const [selected, setSelected] = useState<Selected | null>(null);
  const [draft, setDraft] = useState<Quote | null>(null);
  useEffect(() => {
    const follow = (): void => setSelected(selectedInReply());
    follow();
    document.addEventListener("selectionchange", follow);
    document.addEventListener("scroll", follow, { passive: true });
    return () => {
      document.removeEventListener("selectionchange", follow);
      document.removeEventListener("scroll", follow);
    };
  }, []);
  const open = (): void => setDraft(selectedInReply() ?? { text: "" });
  useShortcuts([{ keys: "n", label: "Add a finding, from the selected text if any", run: open }]);
  const fromReply = draft?.messageId !== undefined;

  return (
    <>
      <Button small onClick={open} aria-keyshortcuts="n">
        <Plus /> Add a finding <KeyHint keys="n" />
      </Button>
      {selected && !draft && (
        <Button
          variant="primary"
          className="fixed z-40 shadow-lg"
          style={{ top: selected.top, left: selected.left }}
          // Pressing a button would clear the selection before the click.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => setDraft(selected)}
        >
          Make a finding <KeyHint keys="n" />
        </Button>
      )}
      {draft && (
        <Dialog title="Add a finding" onClose={() => setDraft(null)}>
          <ApiForm
            route="POST /postings/{id}/findings"
            input={{ id: postingId, messageId: draft.messageId }}
            submit="Add finding"
            done="Finding added."
          >
            <FindingFields
              finding={{ text: draft.text, findingClass: suggestClass(draft.text)?.findingClass ?? "other" }}
              paths={[...new Set(patches.flatMap((patch) => patch.paths))]}
            />
            <Field label="Patch">
              <Select name="patchNumber" defaultValue={patches.length === 1 ? patches[0]?.number : ""}>
                <option value="">{fromReply ? "The one that the reply answers" : "The whole series"}</option>
                {patches.map(({ number, title }, index) => (
                  <option key={index} value={number}>
                    {number}. {title}
                  </option>
                ))}
              </Select>
            </Field>
            <div className="flex items-end gap-3">
              <Field label="Author" className="grow">
                <Input name="authorName" placeholder={fromReply ? "The reply's sender" : "You"} />
              </Field>
              <span className="pb-1.5">
                <Checkbox name="byAi" label="An AI reviewer" />
              </span>
            </div>
          </ApiForm>
        </Dialog>
      )}
    </>
  );
}
