import { clsx } from "clsx";
import type { ReactNode } from "react";
import { TONE_CLASSES, type Tone } from "./badge";
import { ignoredFilters } from "./ignored-filters";
import { ReadyMark } from "./ready-mark";

type Headed = { title: ReactNode; description?: ReactNode; actions?: ReactNode };

/** A page's heading, and the spacing of what follows it. */
export function Page({ title, description, actions, children }: Headed & { children?: ReactNode }): ReactNode {
  const ignored = [...ignoredFilters()];
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <header className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 grow basis-80">
          <h1 className="wrap-anywhere font-semibold text-lg leading-snug tracking-tight">{title}</h1>
          {description && <div className="mt-1 text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </header>
      {ignored.length > 0 && <Notice tone="warn">Not valid, and so left out: {ignored.join(", ")}.</Notice>}
      {children}
      <ReadyMark drawing={Math.random()} />
    </div>
  );
}

type PanelProps = Partial<Headed> & {
  id?: string;
  /** No padding, for a table or a list that runs to the edges. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
};

export function Panel({ title, description, actions, id, flush, className, children }: PanelProps): ReactNode {
  return (
    <section
      id={id}
      aria-label={typeof title === "string" ? title : undefined}
      className={clsx("min-w-0 rounded-lg border bg-surface", className)}
    >
      {title && (
        <header className="flex min-h-10 flex-wrap items-center justify-between gap-x-4 gap-y-1 border-b px-3 py-2 last:border-b-0">
          <div className="min-w-0 grow basis-40">
            <h2 className="font-semibold">{title}</h2>
            {description && <div className="text-muted text-xs">{description}</div>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
        </header>
      )}
      {children && <div className={flush ? "overflow-hidden rounded-b-lg first:rounded-t-lg" : "p-3"}>{children}</div>}
    </section>
  );
}

export function EmptyState({ title, description, actions }: Headed): ReactNode {
  return (
    <div className="flex flex-col items-center gap-1.5 px-4 py-10 text-center">
      <p className="font-medium text-base">{title}</p>
      {description && <div className="max-w-md text-muted">{description}</div>}
      {actions && <div className="mt-2 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

export function Notice({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div
      role={tone === "bad" ? "alert" : "note"}
      className={clsx("wrap-anywhere rounded-md px-3 py-2", TONE_CLASSES[tone])}
    >
      {children}
    </div>
  );
}

/** Labelled values. Those with no value are left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Kernel text, a command or a mail, as it is. */
export function Preformatted({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <pre tabIndex={0} className={clsx("overflow-auto rounded-md bg-raised p-3 font-mono text-xs leading-5", className)}>
      {children}
    </pre>
  );
}
