import { hash } from "node:crypto";
import { principalOf } from "@/lib/services/access/reader";
import { doneOnce, forgetReceipts } from "@/lib/services/receipts";
import { REPEAT_HEADER, REPEAT_WINDOW_MS } from "./address";
import type { Context, Operation } from "./operation";

/**
 * Makes a change safe to send again after its reply was lost. A repeat is known by its Idempotency-Key, which the pages
 * send. Without one, a request that `records` something is a repeat if it is the same as its sender's last change.
 */
export async function unlessRepeated(
  operation: Operation,
  input: unknown,
  { db, actor, request }: Context,
  run: () => Promise<unknown>,
): Promise<unknown> {
  // Uploads add nothing twice by themselves, and what comes before sign-in has no sender.
  if (operation.rawBody || operation.access === "anyone") return run();
  const sender = principalOf(actor);
  const requestHash = hash("sha256", JSON.stringify([operation.method, operation.path, input]));
  const [latest, given] = [`${sender} latest `, request.headers.get(REPEAT_HEADER)];
  await forgetReceipts(db, latest, latest + requestHash, new Date(Date.now() - REPEAT_WINDOW_MS));
  if (given) return doneOnce(db, `${sender} key ${hash("sha256", given)}`, requestHash, run);
  return operation.records ? doneOnce(db, latest + requestHash, requestHash, run) : run();
}
