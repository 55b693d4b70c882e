"use client";

import { Keyboard } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Kbd } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { activeShortcuts, useShortcuts } from "@/components/ui/shortcuts";

function ShortcutList({ heading, goesElsewhere }: { heading: string; goesElsewhere: boolean }): ReactNode {
  const shortcuts = activeShortcuts().filter(({ keys }) => keys.startsWith("g ") === goesElsewhere);
  return (
    <div>
      <h3 className="mb-2 text-muted text-xs">{heading}</h3>
      <dl className="flex flex-col gap-1.5">
        {[...new Map(shortcuts.map(({ keys, label }) => [keys, label]))].map(([keys, label]) => (
          <div key={keys} className="flex items-center justify-between gap-4">
            <dt>{label}</dt>
            <dd className="flex gap-1">
              {keys.split(" ").map((key, index) => (
                <Kbd key={index}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function ShortcutHelp(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useShortcuts([{ keys: "?", label: "Show these keys", run: () => setOpen(true) }]);
  return (
    <>
      <Button
        variant="quiet"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
        className="max-md:hidden"
        onClick={() => setOpen(true)}
      >
        <Keyboard />
      </Button>
      {isOpen && (
        <Dialog title="Keyboard shortcuts" wide onClose={() => setOpen(false)}>
          <div className="grid gap-x-10 gap-y-4 sm:grid-cols-2">
            <ShortcutList heading="On this page" goesElsewhere={false} />
            <ShortcutList heading="Anywhere" goesElsewhere />
          </div>
        </Dialog>
      )}
    </>
  );
}
