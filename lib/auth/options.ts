import type { NextAuthOptions } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { sharedDatabase } from "@/lib/db/client";
import { isRefusal } from "@/lib/errors";
import { checkPassword, claimForAddress, type SessionClaim } from "@/lib/services/access/sign-in";
import { outsideProviders } from "./outside-providers";

declare module "next-auth" {
  interface Session {
    claim?: SessionClaim;
  }
  interface User {
    claim?: SessionClaim;
  }
}

const passwordProvider = Credentials({
  credentials: { email: {}, password: {} },
  authorize: async (given) => {
    const claim = await checkPassword(sharedDatabase(), String(given?.email), String(given?.password)).catch(
      (error) => {
        // next-auth hands the message to the browser, so only one written for users may pass.
        throw isRefusal(error) ? error : new Error("Signing in is not possible just now.");
      },
    );
    return claim && { id: String(claim.userId), claim };
  },
});

export function authOptions(): NextAuthOptions {
  return {
    providers: [passwordProvider, ...outsideProviders()],
    session: { strategy: "jwt", maxAge: 14 * 86_400 },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    callbacks: {
      signIn: async ({ user }) =>
        Boolean(user.claim ?? (user.email && (await claimForAddress(sharedDatabase(), user.email)))),
      jwt: async ({ token, user }) =>
        user ? { claim: user.claim ?? (await claimForAddress(sharedDatabase(), user.email ?? "")) } : token,
      session: ({ session, token }) => ({ expires: session.expires, claim: token.claim as SessionClaim | undefined }),
    },
  };
}
