"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonLook } from "./button";

async function copy(text: string, beside: HTMLElement): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A team's server on plain http has no clipboard API.
  const holder = Object.assign(document.createElement("textarea"), { value: text });
  beside.after(holder);
  holder.select();
  document.execCommand("copy");
  holder.remove();
}

export function CopyButton({
  text,
  label = "Copy",
  ...look
}: ButtonLook & { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <Button
      {...look}
      onClick={(event) => copy(text, event.currentTarget).then(() => setCopied(text))}
      onBlur={() => setCopied(undefined)}
    >
      {copied === text ? <Check /> : <Copy />}
      {copied === text ? "Copied" : label}
    </Button>
  );
}
