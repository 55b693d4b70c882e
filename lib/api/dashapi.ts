import type { Database } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { LIMITS } from "@/lib/input/limits";
import { actorOfToken } from "@/lib/services/access/tokens";
import { can } from "@/lib/services/actor";
import { answerManager } from "@/lib/services/sources/manager-calls";
import { readDashapiCall } from "@/lib/sources/dashapi";
import { errorReply, jsonReply } from "./replies";
import { bodyBytes } from "./request-input";

/** Answers syz-manager on POST /api. Its key is an API token, and no cookie counts here. */
export async function dispatchDashapi(request: Request, db: Database): Promise<Response> {
  try {
    const body = await bodyBytes(request, LIMITS.itemBytes);
    const call = await readDashapiCall(request.headers.get("content-type") ?? "", body);
    const actor = await actorOfToken(db, call.key);
    if (!actor)
      throw new Refusal(
        "unauthenticated",
        "The key (dashboard_key or OOPSDESK_TOKEN) must be an Oopsdesk API token that is not revoked.",
      );
    if (!can(actor, "maintainer")) {
      throw new Refusal("forbidden", `The key needs the maintainer role, and this token's is ${actor.role}.`);
    }
    return jsonReply(await answerManager(db, call));
  } catch (error) {
    return errorReply(error);
  }
}
