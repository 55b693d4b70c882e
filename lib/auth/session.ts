import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { NextRequest } from "next/server";
import { getToken } from "next-auth/jwt";
import { cache } from "react";
import { type Database, sharedDatabase } from "@/lib/db/client";
import { PATH_HEADER } from "@/lib/server/headers";
import { databaseFor } from "@/lib/services/access/reader";
import { actorOfSession } from "@/lib/services/access/sessions";
import { PUBLIC_READING } from "@/lib/services/access/sign-in";
import { type Access, type Actor, can, VISITOR } from "@/lib/services/actor";
import { readSetting } from "@/lib/services/settings";

/** What a page passes to services, and to its own server components. */
export type Viewer = { db: Database; actor: Actor };

export const signedInActor = cache(async (): Promise<Actor | null> => {
  const req = new NextRequest("http://localhost", { headers: { cookie: (await headers()).get("cookie") ?? "" } });
  const token = await getToken({ req });
  return token?.secret ? actorOfSession(sharedDatabase(), token.secret) : null;
});

const viewerOf = cache(
  async (actor: Actor): Promise<Viewer> => ({ db: await databaseFor(sharedDatabase(), actor), actor }),
);

/** The first line of every page, and a page's only way to the database. */
export async function requireAccess(access: Access): Promise<Viewer> {
  const path = (await headers()).get(PATH_HEADER) ?? "/";
  const actor = await signedInActor();
  if (actor) return can(actor, access) ? viewerOf(actor) : redirect(`/not-allowed?needs=${access}`);
  if (access === "visitor" && (await readSetting(sharedDatabase(), PUBLIC_READING))) return viewerOf(VISITOR);
  return redirect(path === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(path)}`);
}

/** For the pages that come before sign-in. */
export async function withoutSignIn(): Promise<Database> {
  await headers();
  return sharedDatabase();
}
