import type { ReactNode } from "react";
import type { SectionProps } from "./section";

export async function Reproducers(_: SectionProps): Promise<ReactNode> {
  return null;
}
