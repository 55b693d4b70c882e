"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useTransition } from "react";
import { useQueryHref } from "./use-query";

const TYPING_PAUSE_MS = 300;

/** Keeps its named controls in the address as they change. Give each its current value as `defaultValue`. */
export function FilterBar({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const hrefWith = useQueryHref();
  const form = useRef<HTMLFormElement>(null);
  const typing = useRef<number>(undefined);
  const [isPending, startTransition] = useTransition();
  const address = hrefWith({});
  const applied = useRef(address);

  // When a link or the Back button changes the address, the controls follow it.
  useEffect(() => {
    if (applied.current !== address) form.current?.reset();
    applied.current = address;
  }, [address]);
  useEffect(() => () => clearTimeout(typing.current), []);

  const apply = (): void => {
    clearTimeout(typing.current);
    const controls = [...(form.current?.querySelectorAll<HTMLInputElement>("[name]") ?? [])];
    const values = controls.map(({ name, type, value, checked }) => [
      name,
      type === "checkbox" ? (checked ? value.replace(/^on$/, "true") : null) : value,
    ]);
    applied.current = hrefWith(Object.fromEntries(values));
    startTransition(() => router.replace(applied.current, { scroll: false }));
  };

  return (
    <search className="print:hidden">
      <form
        ref={form}
        aria-busy={isPending}
        className="flex flex-wrap items-center gap-2 aria-busy:cursor-progress"
        onSubmit={(event) => {
          event.preventDefault();
          apply();
        }}
        onChange={({ target }) => {
          clearTimeout(typing.current);
          const isTyped = target instanceof HTMLInputElement && target.type !== "checkbox";
          typing.current = window.setTimeout(apply, isTyped ? TYPING_PAUSE_MS : 0);
        }}
      >
        {children}
      </form>
    </search>
  );
}
