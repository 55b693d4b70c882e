import { clsx } from "clsx";
import { Children, type ComponentProps, type ReactNode } from "react";

type CellLook = { numeric?: boolean };

/** Scrolls sideways when the screen is narrower than its columns. A text in `head` is a plain heading. */
export function Table({ label, head, children }: { label: string; head: ReactNode; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className="w-full border-collapse text-left">
        <thead>
          <tr className="text-muted text-xs">
            {Children.map(head, (cell) => (typeof cell === "string" ? <Th>{cell}</Th> : cell))}
          </tr>
        </thead>
        {/* A row's buttons stay in reach on a narrow screen. */}
        <tbody className="max-md:[&_td:last-child:has(button)]:sticky [&>tr]:border-t max-md:[&_td:last-child:has(button)]:right-0 max-md:[&_td:last-child:has(button)]:bg-surface">
          {children}
        </tbody>
      </table>
    </div>
  );
}

export function Th({ numeric, className, ...props }: CellLook & ComponentProps<"th">): ReactNode {
  return (
    <th
      scope="col"
      className={clsx("whitespace-nowrap px-3 py-2 font-medium", numeric && "text-right", className)}
      {...props}
    />
  );
}

export function Td({ numeric, className, ...props }: CellLook & ComponentProps<"td">): ReactNode {
  return (
    <td className={clsx("px-3 py-1.5", numeric && "whitespace-nowrap text-right tabular-nums", className)} {...props} />
  );
}
