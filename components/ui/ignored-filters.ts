import { cache } from "react";

/** The parts of this request's address that were not valid. The page's heading says so. */
export const ignoredFilters: () => Set<string> = cache(() => new Set<string>());
