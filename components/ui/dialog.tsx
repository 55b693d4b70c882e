"use client";

import { clsx } from "clsx";
import { X } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, useContext, useEffect, useRef, useState } from "react";
import { Kbd } from "./badge";
import { Button, type ButtonLook } from "./button";
import { type Shortcut, useShortcuts } from "./shortcuts";

const CloseDialog = createContext<() => void>(() => {});

/** Closes the dialog that the caller is in, if it is in one. */
export function useCloseDialog(): () => void {
  return useContext(CloseDialog);
}

type DialogProps = { title: string; wide?: boolean; onClose: () => void; children: ReactNode };

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current?.close();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input:not([type=hidden]), textarea, select, [type=submit]")?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      className={clsx(
        "mx-auto mt-[8vh] max-h-[84vh] w-[calc(100%-1.5rem)] whitespace-normal rounded-xl border bg-surface text-left font-normal text-ink text-sm shadow-2xl backdrop:bg-black/40",
        wide ? "max-w-3xl" : "max-w-lg",
      )}
    >
      <div className="flex items-center justify-between gap-4 border-b py-2 pr-2 pl-4">
        <h2 className="font-semibold text-base">{title}</h2>
        <Button variant="quiet" small aria-label="Close" onClick={close}>
          <X />
        </Button>
      </div>
      <div className="flex flex-col gap-3 p-4">
        <CloseDialog value={close}>{children}</CloseDialog>
      </div>
    </dialog>
  );
}

type DialogButtonProps = ButtonLook & Omit<DialogProps, "onClose"> & { label: ReactNode; shortcut?: string };

/** A button that opens its children in a dialog. An `ApiForm` inside closes it on success. */
export function DialogButton({ label, shortcut, variant, small, children, ...dialog }: DialogButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useShortcuts(shortcut ? [{ keys: shortcut, label: dialog.title, run: () => setOpen(true) }] : []);
  return (
    <>
      <Button variant={variant} small={small} aria-keyshortcuts={shortcut} onClick={() => setOpen(true)}>
        {label}
        {shortcut && <KeyHint keys={shortcut} />}
      </Button>
      {isOpen && (
        <Dialog {...dialog} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}

/** A button's key, hidden from screen readers and on phones. */
export function KeyHint({ keys }: { keys: string }): ReactNode {
  return (
    <span aria-hidden className="max-md:hidden">
      <Kbd>{keys.replace("Shift+", "")}</Kbd>
    </span>
  );
}

/** A button for each command, with its key. `useShortcuts` binds the keys. */
export function CommandButtons({
  commands,
  ...props
}: { commands: Shortcut[] } & ComponentProps<typeof Button>): ReactNode {
  return commands.map(({ keys, label, run }) => (
    <Button key={keys} aria-keyshortcuts={keys} onClick={run} {...props}>
      {label} <KeyHint keys={keys} />
    </Button>
  ));
}
