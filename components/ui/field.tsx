import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";

const CONTROL = "min-w-0 rounded-md border bg-surface px-2 text-ink placeholder:text-muted disabled:opacity-60";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input className={clsx(CONTROL, "h-8", className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  // React does not pass a new default on to a mounted select, so a new one replaces it.
  return <select key={String(props.defaultValue)} className={clsx(CONTROL, "h-8", className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea className={clsx(CONTROL, "py-1.5", className)} {...props} />;
}

export function FileInput({ className, ...props }: ComponentProps<"input">): ReactNode {
  const button =
    "file:mr-3 file:h-8 file:cursor-pointer file:rounded-md file:border file:border-line file:bg-surface file:px-3 file:font-medium file:text-ink";
  return <input type="file" className={clsx("min-w-0 max-w-full text-muted", button, className)} {...props} />;
}

type FieldProps = { label: string; hint?: ReactNode; className?: string; children: ReactNode };

/** Labels the one control inside it. */
export function Field({ label, hint, className, children }: FieldProps): ReactNode {
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="flex flex-col gap-1">
        <span className="font-medium text-xs">{label}</span>
        {children}
      </label>
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </div>
  );
}

export function Checkbox({ label, ...props }: { label: ReactNode } & ComponentProps<"input">): ReactNode {
  return (
    <label className="inline-flex items-center gap-1.5">
      {/* React leaves an earlier default in place when the new one is undefined. */}
      <input
        type="checkbox"
        {...props}
        defaultChecked={"checked" in props ? undefined : Boolean(props.defaultChecked)}
      />
      {label}
    </label>
  );
}
