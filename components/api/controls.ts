import type { ComponentProps, ReactNode } from "react";
import { Checkbox, Input, Select, Textarea } from "@/components/ui/field";
import type { FieldOf, Route } from "@/lib/api/routes";

const CONTROLS = { Checkbox, Input, Select, Textarea };

type Controls<Name> = {
  [Kind in keyof typeof CONTROLS]: (props: ComponentProps<(typeof CONTROLS)[Kind]> & { name?: Name }) => ReactNode;
};

/** The controls for a form that is sent to the route: each `name` must be one of its fields. */
export function controlsFor<R extends Route>(): Controls<FieldOf<R>> {
  return CONTROLS;
}
