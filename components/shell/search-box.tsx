"use client";

import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useLookup } from "@/components/api/use-lookup";
import { KeyHint } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import { countOf } from "@/lib/text/count";
import { findHits, type Hit, isPastedCrash } from "./search-hits";

function HitOption({
  hit,
  id,
  isActive,
  onPick,
}: {
  hit: Hit;
  id: string;
  isActive: boolean;
  onPick: () => void;
}): ReactNode {
  return (
    <div
      id={id}
      role="option"
      tabIndex={-1}
      aria-selected={isActive}
      ref={(option) => (isActive ? option?.scrollIntoView({ block: "nearest" }) : undefined)}
      onMouseDown={onPick}
      className="flex cursor-pointer items-center justify-between gap-3 px-3 py-1.5 hover:bg-raised aria-selected:bg-accent-soft"
    >
      <div className="min-w-0">
        <p className="truncate font-medium">{hit.title}</p>
        <div className="line-clamp-2 text-muted text-xs">{hit.detail}</div>
      </div>
      <div className="flex shrink-0 gap-1">{hit.badges}</div>
    </div>
  );
}

export function SearchBox(): ReactNode {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [isFocused, setFocused] = useState(false);
  const [active, setActive] = useState(0);
  /** Enter was pressed before the answer came. */
  const [isEager, setEager] = useState(false);
  const lookup = useLookup(text.trim(), findHits);
  const hits = lookup.result?.hits ?? [];
  const isOpen = isFocused && text.trim() !== "";
  const isPasted = isPastedCrash(text);
  useShortcuts([
    { keys: "/", label: "Search, or paste an oops, a description or a diff", run: () => input.current?.focus() },
  ]);

  const change = (next: string): void => {
    setText(next);
    setActive(0);
    setEager(false);
  };
  const leave = (hit?: Hit): void => {
    change("");
    input.current?.blur();
    if (hit) router.push(hit.href);
  };
  useEffect(() => {
    if (isEager && hits[0]) leave(hits[0]);
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: hits.length - 1 }[event.key];
    if (step !== undefined && hits.length > 0) {
      event.preventDefault();
      setActive((active + step) % hits.length);
    } else if (event.key === "Enter" && hits[active]) leave(hits[active]);
    else if (event.key === "Enter") setEager(true);
    else if (event.key === "Escape") leave();
  };

  return (
    <search className="relative mr-auto min-w-0 max-w-2xl grow">
      <Search className="pointer-events-none absolute top-2 left-2.5 size-4 text-muted" />
      <input
        ref={input}
        role="combobox"
        aria-label="Search"
        aria-expanded={isOpen && hits.length > 0}
        aria-controls="search-hits"
        aria-activedescendant={isOpen && hits[active] ? `search-hit-${active}` : undefined}
        autoComplete="off"
        spellCheck={false}
        placeholder={
          isPasted
            ? `Pasted text, ${countOf(text.trim().split("\n").length, "line")}`
            : "Search, or paste an oops or a diff"
        }
        className="h-8 w-full rounded-md border bg-surface px-8 placeholder:text-muted"
        value={isPasted ? "" : text}
        onChange={(event) => change(event.target.value)}
        onPaste={(event) => {
          // An input would drop the line breaks.
          const pasted = event.clipboardData.getData("text");
          if (!isPastedCrash(pasted)) return;
          event.preventDefault();
          change(pasted);
        }}
        onKeyDown={onKeyDown}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
      />
      <span className="pointer-events-none absolute top-1.5 right-2 text-muted">
        <KeyHint keys="/" />
      </span>
      {isOpen && (
        <div className="absolute top-9 z-40 max-h-[75vh] w-full min-w-[min(24rem,calc(100vw-1.5rem))] overflow-y-auto rounded-lg border bg-surface py-1 shadow-xl">
          <p aria-live="polite" className="wrap-anywhere px-3 py-1.5 text-muted text-xs empty:hidden">
            {lookup.result ? lookup.result.note : (lookup.error ?? "Searching…")}
            {lookup.result &&
              hits.length === 0 &&
              " Nothing matches. Try a title, function, file, syzbot id, commit or Message-ID."}
          </p>
          <div id="search-hits" role="listbox" aria-label="Results">
            {hits.map((hit, index) => (
              <HitOption
                key={hit.href}
                hit={hit}
                id={`search-hit-${index}`}
                isActive={index === active}
                onPick={() => leave(hit)}
              />
            ))}
          </div>
        </div>
      )}
    </search>
  );
}
