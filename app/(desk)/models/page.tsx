import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { OutdatedNote } from "@/components/outdated-note";
import { InventedBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { EmptyState, Notice, Page, Panel } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { can } from "@/lib/services/actor";
import { AGENT_LIMIT } from "@/lib/services/candidates/agent-limit";
import { modelQuerySchema, recentModelResults } from "@/lib/services/candidates/model-results";
import { readSetting } from "@/lib/services/settings";
import { AGENT_TEST_LIMIT } from "@/lib/services/test-jobs/queue-tests";
import { ModelCharts } from "./model-charts";
import { CandidateTable, ModelTable } from "./model-tables";

const { Input } = controlsFor<"PUT /settings/agent-limit">();

export const metadata: Metadata = { title: "AI patches" };

function AgentLimit({ limit, tests }: { limit: number; tests: number }): ReactNode {
  return (
    <DialogButton label={`Agent limit: ${limit}`} title="Limit for agents">
      <ApiForm route="PUT /settings/agent-limit" submit="Save" done="Limit saved.">
        <Field
          label="Unreviewed candidates that one agent token may have on a cluster"
          hint="A verdict or a review frees a place. 0 stops all submissions."
        >
          <Input name="limit" type="number" min={0} max={100} required defaultValue={limit} />
        </Field>
      </ApiForm>
      <ApiForm route="PUT /settings/agent-tests" submit="Save test limit" done="Limit saved.">
        <Field
          label="Tests that one agent token may have under way"
          hint="A test builds and boots the agent's patch in the sandbox. 0 allows none."
        >
          <Input name="limit" type="number" min={0} max={100} required defaultValue={tests} />
        </Field>
      </ApiForm>
    </DialogButton>
  );
}

export default async function ModelsPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const query = await readQuery(modelQuerySchema, props);
  const { value: results, outdatedAt } = await recentModelResults(db, query);
  const hasModels = results.models.length > 0;
  return (
    <Page
      title={<>AI patches {hasModels && results.isSample && <InventedBadge />}</>}
      description="How each model's patches have fared. Only disclosed use counts; it is never guessed."
      actions={
        can(actor, "admin") && (
          <AgentLimit tests={await readSetting(db, AGENT_TEST_LIMIT)} limit={await readSetting(db, AGENT_LIMIT)} />
        )
      }
    >
      <OutdatedNote at={outdatedAt} />
      {hasModels ? (
        <>
          <ModelCharts {...results} />
          <Panel flush title="Models" description="Costs are those in the ledger; estimates from mail are left out.">
            <ModelTable {...results} />
          </Panel>
          <Panel
            flush
            id="candidates"
            title={query.model ? `Candidates from ${query.model}` : "Candidates"}
            actions={
              query.model && (
                <ButtonLink small href="/models#candidates">
                  All models
                </ButtonLink>
              )
            }
          >
            {results.candidates.total > 0 ? <CandidateTable {...results} /> : <EmptyState title="No candidate" />}
          </Panel>
        </>
      ) : (
        <Notice>
          No patch has disclosed a model yet. Import mail with Assisted-by tags, attach a patch with its model, or draft
          a fix on a cluster's page.
        </Notice>
      )}
    </Page>
  );
}
