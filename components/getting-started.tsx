import type { ReactNode } from "react";
import { type Actor, can } from "@/lib/services/actor";
import { ApiButton } from "./api/api-form";
import { ButtonLink } from "./ui/button";
import { EmptyState, Page, Panel, Preformatted } from "./ui/page";

function Way({ title, text, children }: { title: string; text: string; children: ReactNode }): ReactNode {
  return (
    <Panel title={title}>
      <div className="flex flex-col items-start gap-3">
        <p className="text-muted">{text}</p>
        {children}
      </div>
    </Panel>
  );
}

/** What an empty installation shows. */
export function GettingStarted({ actor }: { actor: Actor }): ReactNode {
  if (!can(actor, "maintainer")) {
    return (
      <Page title="Welcome">
        <Panel>
          <EmptyState title="There are no crashes here yet" description="A maintainer or an admin can import them." />
        </Panel>
      </Page>
    );
  }
  return (
    <Page
      title="Get your list and your crashes in"
      description="Oopsdesk groups them into bugs, finds the duplicates, and tracks what reviewing their fixes costs."
    >
      <div className="grid max-w-5xl gap-4 md:grid-cols-2">
        <Way
          title="Paste or upload"
          text="Console logs, dmesg or journal output, syzbot's mail or JSON, JSON Lines, patch series. Gzip is fine."
        >
          <ButtonLink variant="primary" href="/import">
            Import files
          </ButtonLink>
        </Way>
        <Way
          title="Look around first"
          text="A few invented crashes, patches and reviews. They are marked wherever they show, and one click removes them."
        >
          <ApiButton route="POST /sample" done="The sample data is loaded.">
            Load sample data
          </ApiButton>
        </Way>
        <Way
          title="From a terminal"
          text="The command line works while this server runs. It reads mailboxes and folders, and follows a mirror of your list."
        >
          <Preformatted className="w-full">
            {"npx oopsdesk import list.mbox workdir/crashes\nnpx oopsdesk sync public-inbox MIRROR --every 10"}
          </Preformatted>
        </Way>
        <Way
          title="Keep it filled"
          text="Point syz-manager or a script at this server with a token, or have an admin schedule syzbot, lore or Patchwork."
        >
          <div className="flex flex-wrap gap-2">
            <ButtonLink href="/settings/tokens">Create a token</ButtonLink>
            {can(actor, "admin") && <ButtonLink href="/import#sources">Add a source</ButtonLink>}
          </div>
        </Way>
      </div>
    </Page>
  );
}
