"use client";

import { usePathname, useSearchParams } from "next/navigation";

export type QueryChanges = Record<string, string | number | null | undefined>;

/** The current address with some query parameters changed. Any change but one of page goes back to the first page. */
export function useQueryHref(): (changes: QueryChanges) => string {
  const path = usePathname();
  const current = useSearchParams();
  return (changes) => {
    const query = new URLSearchParams(current);
    for (const [name, value] of Object.entries({ page: null, ...changes })) {
      if (value === null || value === undefined || value === "") query.delete(name);
      else query.set(name, String(value));
    }
    return query.size > 0 ? `${path}?${query}` : path;
  };
}
