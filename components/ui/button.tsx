import { clsx } from "clsx";
import { Download } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "./link";

export type ButtonLook = { variant?: "primary" | "plain" | "quiet" | "danger"; small?: boolean };

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent hover:opacity-90",
  plain: "bg-surface hover:bg-raised",
  quiet: "border-transparent text-muted hover:bg-raised hover:text-ink",
  danger: "bg-surface text-bad hover:bg-bad-soft",
};

/** For an element that must look like a button. */
export function buttonClass({ variant = "plain", small }: ButtonLook = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium",
    "disabled:opacity-50 [&_svg]:size-3.5",
    small ? "h-6 px-2 text-xs" : "h-8 px-3",
    VARIANTS[variant],
  );
}

export function Button({ variant, small, className, ...props }: ButtonLook & ComponentProps<"button">): ReactNode {
  return <button type="button" className={clsx(buttonClass({ variant, small }), className)} {...props} />;
}

export function ButtonLink({
  variant,
  small,
  className,
  ...props
}: ButtonLook & ComponentProps<typeof Link>): ReactNode {
  return <Link className={clsx(buttonClass({ variant, small }), className)} {...props} />;
}

export function DownloadButton({ variant, small, children, ...props }: ButtonLook & ComponentProps<"a">): ReactNode {
  return (
    <a className={buttonClass({ variant, small })} {...props}>
      <Download /> {children}
    </a>
  );
}
