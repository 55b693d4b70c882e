import { cookies, headers } from "next/headers";
import type { NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { sharedDatabase } from "@/lib/db/client";
import { isRefusal } from "@/lib/errors";
import { CLIENT_HEADER } from "@/lib/server/headers";
import { endSession, SESSION_DAYS, startSession } from "@/lib/services/access/sessions";
import { checkPassword, normalisedAddress, userIdOfAddress } from "@/lib/services/access/sign-in";
import { BROWSER_COOKIE, browserProof, originOf } from "./known-browser";
import { outsideProviders } from "./outside-providers";

declare module "next-auth/jwt" {
  interface JWT {
    secret?: string;
  }
}

async function signInWithPassword(email: string, password: string): Promise<{ id: string; email: string } | null> {
  const [jar, key] = [await cookies(), String(process.env.NEXTAUTH_SECRET)];
  const origin = originOf(key, email, jar.get(BROWSER_COOKIE)?.value ?? "", (await headers()).get(CLIENT_HEADER) ?? "");
  const userId = await checkPassword(sharedDatabase(), email, password, origin);
  if (userId === null) return null;
  jar.set(BROWSER_COOKIE, browserProof(key, email), {
    httpOnly: true,
    sameSite: "strict",
    secure: process.env.NEXTAUTH_URL?.startsWith("https:"),
    path: "/api/auth",
    maxAge: 365 * 86_400,
  });
  return { id: String(userId), email };
}

const passwordProvider = Credentials({
  credentials: { email: {}, password: {} },
  authorize: (given) =>
    signInWithPassword(normalisedAddress(String(given?.email)), String(given?.password)).catch((error) => {
      // next-auth hands the message to the browser, so only one written for users may pass.
      throw isRefusal(error) ? error : new Error("Signing in is not possible just now.");
    }),
});

const invitedId = async (email?: string | null): Promise<number | null> =>
  email ? userIdOfAddress(sharedDatabase(), email) : null;

export function authOptions(): NextAuthOptions {
  return {
    providers: [passwordProvider, ...outsideProviders()],
    session: { strategy: "jwt", maxAge: SESSION_DAYS * 86_400 },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    callbacks: {
      signIn: async ({ user }) => (await invitedId(user.email)) !== null,
      jwt: async ({ token, user }) => {
        const userId = await invitedId(user?.email);
        return userId === null ? token : { secret: await startSession(sharedDatabase(), userId) };
      },
      // /api/auth/session shows this to scripts, so the secret is left out.
      session: ({ session }) => ({ expires: session.expires }),
    },
    events: { signOut: ({ token }) => endSession(sharedDatabase(), token?.secret ?? "") },
  };
}
