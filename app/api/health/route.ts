import { sharedDatabase } from "@/lib/db/client";
import { databaseAnswers } from "@/lib/db/health";

export const dynamic = "force-dynamic";

export async function GET(): Promise<Response> {
  if (await databaseAnswers(sharedDatabase())) return Response.json({ status: "ok", database: "up" });
  return Response.json({ status: "unavailable", database: "down" }, { status: 503 });
}
