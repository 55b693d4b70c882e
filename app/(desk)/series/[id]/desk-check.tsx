import type { ReactNode } from "react";
import type { DiffMark } from "@/components/diff/diff-mark";
import type { SectionProps } from "./section";

export async function DeskCheckPanel(_: SectionProps): Promise<ReactNode> {
  return null;
}

export async function deskCheckMarks(_: SectionProps): Promise<DiffMark[]> {
  return [];
}
