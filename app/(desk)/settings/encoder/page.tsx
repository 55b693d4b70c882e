import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Facts, Notice, Panel } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { encoderStatus } from "@/lib/services/encoder/status";
import { countOf, formatCount } from "@/lib/text/count";

export const metadata: Metadata = { title: "Encoder" };

export default async function EncoderPage(): Promise<ReactNode> {
  const { db } = await requireAccess("admin");
  const { status, problem, model, base, runtime, embeddedBugs, bugs } = await encoderStatus(db);
  return (
    <Panel
      title="Encoder"
      description="An optional language model that reads call traces and helps to rank duplicates."
    >
      {status === "off" && (
        <p>
          It is off, and the ranker works alone. To turn it on, train one as training/README.md in the source describes,
          and start the server with <code>OOPSDESK_ENCODER</code> set to its folder.
        </p>
      )}
      {status === "broken" && (
        <Notice tone="warn">
          <span className="wrap-anywhere">{problem}</span> It is tried again when its files change or the server
          restarts.
        </Notice>
      )}
      {status === "on" && (
        <Facts
          facts={[
            [
              "Status",
              <Badge key="status" tone="good">
                {embeddedBugs < bugs ? "On, embedding" : "On"}
              </Badge>,
            ],
            ["Embedded", `${formatCount(embeddedBugs)} of ${countOf(bugs, "bug")}`],
            ["Trained from", base],
            ["Model", <code key="model">{model}</code>],
            ["Runtime", runtime],
          ]}
        />
      )}
    </Panel>
  );
}
