import type { Viewer } from "@/lib/auth/session";

/** What each panel of the series page is given. A panel loads its own data. */
export type SectionProps = { viewer: Viewer; seriesId: number; postingId: number };
