import type { ReactNode } from "react";
import type { Viewer } from "@/lib/auth/session";

export async function Sources(_: { viewer: Viewer }): Promise<ReactNode> {
  return null;
}
