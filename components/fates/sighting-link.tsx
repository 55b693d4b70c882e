import Link from "next/link";
import type { ReactNode } from "react";
import { OutsideLink } from "@/components/ui/outside-link";

export function SightingLink({ href, children }: { href: string | null | undefined; children: ReactNode }): ReactNode {
  if (!href?.startsWith("/")) return <OutsideLink href={href}>{children}</OutsideLink>;
  return (
    <Link prefetch={false} href={href} className="link">
      {children}
    </Link>
  );
}
