"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";

/** The answers to "does this mail report a bug?". Where nothing was asked, only "yes" is offered. */
export function ReportQuestion({
  mailId,
  isAsked,
  opensBug,
}: {
  mailId: number;
  isAsked: boolean;
  opensBug: boolean;
}): ReactNode {
  const router = useRouter();
  return (
    <span className="inline-flex flex-wrap gap-2">
      <ApiButton
        small
        route="POST /threads/{id}/answer"
        input={{ id: mailId, isReport: true }}
        done="It is a bug now."
        onDone={({ bugId }) => opensBug && router.push(`/clusters/${bugId}`)}
      >
        Make it a bug
      </ApiButton>
      {isAsked && (
        <ApiButton
          small
          route="POST /threads/{id}/answer"
          input={{ id: mailId, isReport: false }}
          done="It stays mail, and search finds it."
        >
          Not a bug
        </ApiButton>
      )}
    </span>
  );
}
