import type { Viewer } from "@/lib/auth/session";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";

/** What each section of the cluster page is given. A section loads its own data. */
export type SectionProps = { viewer: Viewer; cluster: ClusterRef };
