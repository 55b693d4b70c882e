import { dispatchDashapi } from "@/lib/api/dashapi";
import { sharedDatabase } from "@/lib/db/client";

export function POST(request: Request): Promise<Response> {
  return dispatchDashapi(request, sharedDatabase());
}
