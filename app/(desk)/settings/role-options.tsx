import type { ReactNode } from "react";
import { Options } from "@/components/labelled-options";
import type { Role } from "@/lib/services/actor";

const RIGHTS: Record<Role, string> = {
  viewer: "reads",
  maintainer: "imports, decides and reviews",
  admin: "also manages users and sources",
  agent: "searches, fetches context and submits candidates",
};

export function RoleOptions({ roles }: { roles: readonly Role[] }): ReactNode {
  return <Options of={roles.map((role) => [role, `${role}: ${RIGHTS[role]}`])} />;
}
