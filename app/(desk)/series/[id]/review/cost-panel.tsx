import type { ReactNode } from "react";
import type { SectionProps } from "../section";

export async function CostPanel(_: SectionProps): Promise<ReactNode> {
  return null;
}
