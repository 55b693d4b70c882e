import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/page";

export default function NotFound(): ReactNode {
  return (
    <EmptyState
      title="There is nothing at this address"
      description="It may be mistyped, or belong to sample data that was removed."
      actions={<ButtonLink href="/clusters">Browse clusters</ButtonLink>}
    />
  );
}
