"use client";

import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { useReply } from "@/components/api/use-lookup";
import { OutsideLink } from "@/components/ui/outside-link";
import { Time } from "@/components/ui/time";
import type { ReplyOf } from "@/lib/api/routes";
import { mainlineCommitUrl } from "@/lib/identity/outside-urls";

type Source = ReplyOf<"GET /reports/{id}/source">;
type Props = { reportId: number; file: string; line: number; url: string | null };

function Change({ label, change }: { label: string; change: NonNullable<Source["lineChange"]> }): ReactNode {
  return (
    <p>
      {label} <OutsideLink href={mainlineCommitUrl(change.hash)}>{change.hash.slice(0, 12)}</OutsideLink> (“
      {change.title}”), {change.author}, <Time at={new Date(change.date)} />
    </p>
  );
}

function Lines({ source, line }: { source: Source; line: number }): ReactNode {
  const { commit, isExact, firstLine, text, lineChange, latestChange } = source;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0} className="mb-1 overflow-x-auto rounded border py-1 font-mono text-ink [tab-size:8]">
        {text.split("\n").map((code, index) => (
          <span
            key={index}
            className={clsx("flex w-max min-w-full", firstLine + index === line && "bg-accent-soft font-bold")}
          >
            <span className="w-14 select-none pr-3 text-right text-muted">{firstLine + index}</span>
            <span>{code}</span>
          </span>
        ))}
      </pre>
      <p className={isExact ? undefined : "text-warn"}>
        At {commit.slice(0, 12)}
        {isExact ? ", which crashed." : ", which is not known to be the commit that crashed: the line may have moved."}
      </p>
      {lineChange ? (
        <Change label="This line last changed in" change={lineChange} />
      ) : (
        <p>Its last change was not found in the tree's history.</p>
      )}
      {latestChange && latestChange.hash !== lineChange?.hash && (
        <Change label="The lines around it, in" change={latestChange} />
      )}
    </>
  );
}

/** A frame's file and line, which open the source below the frame. */
export function FrameSource({ reportId, file, line, url }: Props): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { result: source, error } = useReply("GET /reports/{id}/source", isOpen ? { id: reportId, file, line } : null);
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="wrap-anywhere cursor-pointer text-left text-muted hover:text-accent hover:underline"
      >
        {file}:{line}
      </button>
      {isOpen && (
        <div className="wrap-anywhere min-w-0 basis-full py-1 font-sans text-muted not-italic">
          {source ? <Lines source={source} line={line} /> : <p role="status">{error ?? "Reading the tree…"}</p>}
          {url && <OutsideLink href={url}>The whole file on the web</OutsideLink>}
        </div>
      )}
    </>
  );
}
