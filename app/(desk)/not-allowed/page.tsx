import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { Page } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { USER_ROLES } from "@/lib/services/actor";

export const metadata: Metadata = { title: "Not allowed" };

export default async function NotAllowedPage(props: RouteProps): Promise<ReactNode> {
  const { actor } = await requireAccess("viewer");
  const { needs } = await readQuery(z.object({ needs: z.enum(USER_ROLES).default("admin") }), props);
  return (
    <Page
      title="Not allowed"
      description={`That page needs the ${needs} role, and yours is ${actor.role}. An admin can change it.`}
    />
  );
}
