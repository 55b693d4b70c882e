"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { formatCount } from "@/lib/text/count";
import { Button, ButtonLink } from "./button";
import { useShortcuts } from "./shortcuts";
import { useQueryHref } from "./use-query";

type Props = {
  page: number;
  perPage: number;
  total: number;
  mayBeMore?: boolean;
  /** The query parameter. */
  name?: string;
  /** Where on the page the reader goes on. With it, "." and "," turn the page. */
  anchor?: string;
};

export function Pagination({ page, perPage, total, mayBeMore, name = "page", anchor }: Props): ReactNode {
  const hrefWith = useQueryHref();
  const last = Math.max(1, Math.ceil(total / perPage));
  const router = useRouter();
  const hrefOf = (to: number): string =>
    anchor ? `${hrefWith({ [name]: to })}#${anchor}` : hrefWith({ [name]: to === 1 ? null : to });
  const turn = (to: number) => (): void => router.push(hrefOf(Math.max(1, Math.min(to, last))));
  const turns = [
    { keys: ".", label: "Next page", run: turn(page + 1) },
    { keys: ",", label: "Previous page", run: turn(page - 1) },
  ];
  useShortcuts(anchor && last > 1 ? turns : []);
  if (last === 1 && page === 1) return null;
  const step = (label: string, to: number, icon: ReactNode): ReactNode =>
    to < 1 || to > last ? (
      <Button small disabled aria-label={label}>
        {icon}
      </Button>
    ) : (
      <ButtonLink small aria-label={label} scroll={name === "page"} href={hrefOf(to)}>
        {icon}
      </ButtonLink>
    );
  const range =
    perPage === 1
      ? `Page ${page}`
      : `${formatCount((page - 1) * perPage + 1)}–${formatCount(Math.min(page * perPage, total))}`;
  return (
    <div className="flex items-center justify-end gap-2 border-t px-3 py-2 text-muted text-xs tabular-nums">
      {page > last
        ? `Past the end of ${formatCount(total)}`
        : `${range} of ${formatCount(total)}${mayBeMore ? "+" : ""}`}
      {step("Previous page", Math.min(page - 1, last), <ChevronLeft />)}
      {step("Next page", page + 1, <ChevronRight />)}
    </div>
  );
}
