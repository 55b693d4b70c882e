import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

export default function DoorLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex max-w-sm flex-col gap-5 px-4 pt-[14vh]">
      <Logo />
      <div className="rounded-xl border bg-surface p-5">{children}</div>
    </main>
  );
}
