import type { ReactNode } from "react";

/** A link to an address that came with imported data. Anything but http and https stays plain text. */
export function OutsideLink({ href, children }: { href: string | null | undefined; children: ReactNode }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}
