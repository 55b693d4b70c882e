"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";
import { KeyHint } from "./dialog";
import { useShortcuts } from "./shortcuts";

export type Toast = { message: string; isError?: boolean; undo?: () => unknown };

const TOAST_EVENT = "oopsdesk:toast";
const SHOWN_MS = 12_000;

/** Says what just happened. With `undo`, the "u" key takes it back. */
export function showToast(toast: Toast): void {
  window.dispatchEvent(new CustomEvent(TOAST_EVENT, { detail: toast }));
}

export function Toasts(): ReactNode {
  const [toast, setToast] = useState<Toast>();
  useEffect(() => {
    const show = (event: Event): void => setToast((event as CustomEvent<Toast>).detail);
    window.addEventListener(TOAST_EVENT, show);
    return () => window.removeEventListener(TOAST_EVENT, show);
  }, []);
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  const undo = (): void => {
    setToast(undefined);
    toast?.undo?.();
  };
  useShortcuts(toast?.undo ? [{ keys: "u", label: "Undo", run: undo }] : []);

  return (
    <div role="status" className="pointer-events-none fixed inset-x-3 bottom-4 z-50 flex justify-center print:hidden">
      {toast && (
        <div className="pointer-events-auto flex max-w-xl items-center gap-3 rounded-lg border bg-surface py-2 pr-2 pl-4 shadow-xl">
          <span className={toast.isError ? "wrap-anywhere text-bad" : "wrap-anywhere"}>{toast.message}</span>
          {toast.undo && (
            <Button small onClick={undo}>
              Undo <KeyHint keys="u" />
            </Button>
          )}
          <Button small variant="quiet" aria-label="Dismiss" onClick={() => setToast(undefined)}>
            <X />
          </Button>
        </div>
      )}
    </div>
  );
}
