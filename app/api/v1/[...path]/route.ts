import { dispatch } from "@/lib/api/dispatch";
import { signedInActor } from "@/lib/auth/session";
import { sharedDatabase } from "@/lib/db/client";

function handle(request: Request): Promise<Response> {
  return dispatch(request, sharedDatabase(), signedInActor);
}

export { handle as GET, handle as POST, handle as PUT, handle as PATCH, handle as DELETE };
