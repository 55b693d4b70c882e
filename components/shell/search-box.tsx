"use client";

import { useCombobox } from "downshift";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useLookup } from "@/components/api/use-lookup";
import { KeyHint } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import { countOf } from "@/lib/text/count";
import { findHits, type Hit, isPastedCrash } from "./search-hits";

export function SearchBox(): ReactNode {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [isFocused, setFocused] = useState(false);
  /** Enter was pressed before the answer came. */
  const [isEager, setEager] = useState(false);
  const lookup = useLookup(text.trim(), findHits);
  const hits = lookup.result?.hits ?? [];
  const isOpen = isFocused && text.trim() !== "";
  const isPasted = isPastedCrash(text);
  useShortcuts([
    { keys: "/", label: "Search, or paste an oops, a description or a diff", run: () => input.current?.focus() },
  ]);

  const leave = (hit?: Hit | null): void => {
    change("");
    input.current?.blur();
    if (hit) router.push(hit.href);
  };
  const { getInputProps, getMenuProps, getItemProps, highlightedIndex, setHighlightedIndex } = useCombobox({
    id: "search",
    items: hits,
    isOpen: isOpen && hits.length > 0,
    inputValue: isPasted ? "" : text,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    onSelectedItemChange: ({ type, selectedItem }) =>
      type !== useCombobox.stateChangeTypes.InputBlur && leave(selectedItem),
  });
  const change = (next: string): void => {
    setText(next);
    setHighlightedIndex(0);
    setEager(false);
  };
  useEffect(() => {
    if (isEager && hits[0]) leave(hits[0]);
  });
  const inputProps = getInputProps({
    ref: input,
    "aria-label": "Search",
    onChange: ({ currentTarget }) => change(currentTarget.value),
    onKeyDown: ({ key }) => {
      if (key === "Enter" && !hits[highlightedIndex]) setEager(true);
      if (key === "Escape") leave();
    },
    onBlur: () => setFocused(false),
  });

  return (
    <search className="relative mr-auto min-w-0 max-w-2xl grow">
      <Search className="pointer-events-none absolute top-2 left-2.5 size-4 text-muted" />
      <input
        {...inputProps}
        spellCheck={false}
        placeholder={
          isPasted
            ? `Pasted text, ${countOf(text.trim().split("\n").length, "line")}`
            : "Search, or paste an oops or a diff"
        }
        className="h-8 w-full rounded-md border bg-surface px-8 placeholder:text-muted"
        onPaste={(event) => {
          // An input would drop the line breaks.
          const pasted = event.clipboardData.getData("text");
          if (!isPastedCrash(pasted)) return;
          event.preventDefault();
          change(pasted);
        }}
        onFocus={() => setFocused(true)}
      />
      <span className="pointer-events-none absolute top-1.5 right-2 text-muted">
        <KeyHint keys="/" />
      </span>
      <div
        hidden={!isOpen}
        className="absolute top-9 z-40 w-full min-w-[min(24rem,calc(100vw-1.5rem))] rounded-lg border bg-surface py-1 shadow-xl"
      >
        <p aria-live="polite" className="wrap-anywhere px-3 py-1.5 text-muted text-xs empty:hidden">
          {lookup.result ? lookup.result.note : (lookup.error ?? (isOpen && "Searching…"))}
          {lookup.result &&
            hits.length === 0 &&
            " Nothing matches. Try a title, function, file, syzbot id, commit or Message-ID."}
        </p>
        <div {...getMenuProps({ "aria-label": "Results" })} className="max-h-[70vh] overflow-y-auto">
          {hits.map((hit, index) => (
            <div
              key={hit.href}
              {...getItemProps({ index, "aria-selected": index === highlightedIndex })}
              className="flex cursor-pointer items-center justify-between gap-3 px-3 py-1.5 aria-selected:bg-accent-soft"
            >
              <div className="min-w-0">
                <p className="truncate font-medium">{hit.title}</p>
                <div className="line-clamp-2 text-muted text-xs">{hit.detail}</div>
              </div>
              <div className="flex shrink-0 gap-1">{hit.badges}</div>
            </div>
          ))}
        </div>
      </div>
    </search>
  );
}
