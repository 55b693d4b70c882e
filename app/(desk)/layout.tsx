import type { ReactNode } from "react";
import { TeamProvider } from "@/components/activity/team";
import { Logo } from "@/components/shell/logo";
import { Navigation } from "@/components/shell/navigation";
import { SampleBanner } from "@/components/shell/sample-banner";
import { SearchBox } from "@/components/shell/search-box";
import { ShortcutHelp } from "@/components/shell/shortcut-help";
import { SignOut } from "@/components/shell/sign-out";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { requireAccess } from "@/lib/auth/session";
import { listTeam } from "@/lib/services/activity/involvement";

export default async function DeskLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const viewer = await requireAccess("visitor");
  const { actor } = viewer;
  return (
    <div className="min-h-dvh lg:grid lg:grid-cols-[12rem_minmax(0,1fr)] print:block">
      <a href="#content" className="sr-only focus:not-sr-only focus:fixed focus:z-50 focus:bg-surface focus:p-3">
        Skip to content
      </a>
      <header className="border-b bg-surface lg:border-r lg:border-b-0 print:hidden">
        <div className="top-0 max-lg:flex max-lg:items-center lg:sticky">
          <Link href="/" className="flex h-12 shrink-0 items-center pl-4 max-sm:w-10 max-sm:overflow-hidden">
            <Logo />
          </Link>
          <Navigation actor={{ role: actor.role }} />
        </div>
      </header>
      <div>
        <aside
          aria-label="Search and account"
          className="top-0 z-30 flex h-12 items-center gap-1 border-b bg-canvas px-3 lg:sticky lg:px-6 print:hidden"
        >
          <SearchBox />
          <ShortcutHelp />
          {actor.role === "visitor" ? (
            <ButtonLink href="/sign-in">Sign in</ButtonLink>
          ) : (
            <>
              <Link href="/settings" className="max-w-40 truncate px-2 text-muted hover:text-ink max-sm:hidden">
                {actor.name}
              </Link>
              <SignOut />
            </>
          )}
        </aside>
        <main id="content" className="mx-auto max-w-[100rem] p-3 pb-20 lg:px-6 lg:pt-5 print:p-0">
          <SampleBanner viewer={viewer} />
          <TeamProvider team={actor.role === "visitor" ? [] : await listTeam(viewer.db)} userId={actor.userId}>
            {children}
          </TeamProvider>
        </main>
      </div>
    </div>
  );
}
