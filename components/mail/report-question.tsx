"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import type { Reported } from "@/lib/services/mail/report-bug";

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
  const path = `/threads/${mailId}/answer`;
  return (
    <span className="inline-flex flex-wrap gap-2">
      <ApiButton<Reported>
        small
        path={path}
        body={{ isReport: true }}
        done="It is a bug now."
        onDone={({ bugId }) => opensBug && router.push(`/clusters/${bugId}`)}
      >
        Make it a bug
      </ApiButton>
      {isAsked && (
        <ApiButton small path={path} body={{ isReport: false }} done="It stays mail, and search finds it.">
          Not a bug
        </ApiButton>
      )}
    </span>
  );
}
