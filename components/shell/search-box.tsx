import type { ReactNode } from "react";

export function SearchBox(): ReactNode {
  return <div className="grow" />;
}
