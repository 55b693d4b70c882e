import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/outside-link";

export function SightingLink({ href, children }: { href: string | null | undefined; children: ReactNode }): ReactNode {
  if (!href?.startsWith("/")) return <OutsideLink href={href}>{children}</OutsideLink>;
  return (
    <Link href={href} className="link">
      {children}
    </Link>
  );
}
