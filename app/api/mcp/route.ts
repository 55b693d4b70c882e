import { dispatchMcp } from "@/lib/api/mcp/server";
import { sharedDatabase } from "@/lib/db/client";

export function POST(request: Request): Promise<Response> {
  return dispatchMcp(request, sharedDatabase());
}
