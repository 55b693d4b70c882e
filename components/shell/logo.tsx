import Image from "next/image";
import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 font-semibold text-base tracking-tight">
      <Image
        src="/icon.svg"
        alt=""
        width={22}
        height={22}
        unoptimized
        loading="eager"
        className="max-w-none shrink-0"
      />
      Oopsdesk
    </span>
  );
}
