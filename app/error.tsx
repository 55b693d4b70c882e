"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/page";

export default function PageFailed({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <EmptyState
      title="This page could not be shown"
      description={`Your data is unchanged. The database may be down; the server's log has the cause${error.digest ? `, under ${error.digest}` : ""}.`}
      actions={<Button onClick={() => window.location.reload()}>Try again</Button>}
    />
  );
}
