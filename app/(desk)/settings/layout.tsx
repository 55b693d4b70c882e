import type { ReactNode } from "react";
import { Page } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { SettingsTabs } from "./settings-tabs";

export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { actor } = await requireAccess("viewer");
  return (
    <Page title="Settings">
      <SettingsTabs actor={{ role: actor.role }} />
      <div className="flex max-w-5xl flex-col gap-4">{children}</div>
    </Page>
  );
}
