import type { Database } from "@/lib/db/client";
import type { ApiCaller } from "./api";
import { bugLines } from "./crash-logs";
import { importFiles } from "./database";

/** A diff that adds lines to a function of the file that `bugLines`' crashes are in. */
export function demoDiff(inside: string, ...added: string[]): string {
  const header = `@@ -1,2 +1,${2 + added.length} @@ int ${inside}(struct demo *d)`;
  return [
    "--- a/net/core/demo.c",
    "+++ b/net/core/demo.c",
    header,
    ` \t${inside}_start(d);`,
    ...added.map((line) => `+\t${line}`),
    " \treturn 0;",
    "",
  ].join("\n");
}

/** Imports a use-after-free in `name`, which demo_sendmsg_destroy() freed, and returns its cluster's id. */
export async function demoCluster(db: Database, name = "demo_poll", fields: object = {}): Promise<number> {
  const { bugIds } = await importFiles(db, { "bugs.jsonl": bugLines([{ name, ...fields }]) });
  return bugIds[0] as number;
}

/** Submits a candidate, and returns its path below /api/v1. */
export async function submitted(api: ApiCaller, clusterId: number, body: object): Promise<string> {
  const reply = await api("POST", `/clusters/${clusterId}/candidates`, body);
  if (!reply.ok) throw new Error(await reply.text());
  return `/clusters/${clusterId}/candidates/${(await reply.json()).postingId}`;
}
