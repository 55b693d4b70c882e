import type { ReactNode } from "react";
import { Options } from "@/components/labelled-options";
import { SUBSYSTEM_NAMES } from "@/lib/subsystem/subsystem-map";

/** Offers the known short names to an input with `list={id}`. Sources may use others, so any text is allowed. */
export function SubsystemOptions({ id }: { id: string }): ReactNode {
  return (
    <datalist id={id}>
      <Options of={SUBSYSTEM_NAMES} />
    </datalist>
  );
}
