import type { ReactNode } from "react";
import { Page } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";

export default async function InboxPage(): Promise<ReactNode> {
  await requireAccess("viewer");
  return <Page title="Inbox" />;
}
