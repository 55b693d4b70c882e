import type { OAuthConfig } from "next-auth/providers/oauth";

// Accounts are matched by address, so each provider hands over only one that it has verified.

type OidcProfile = { sub: string; email?: string; email_verified?: boolean };
type GitHubAddress = { email: string; primary: boolean; verified: boolean };
type GitHubProfile = { email?: string };

function oidc(issuer: string): OAuthConfig<OidcProfile> {
  return {
    id: "oidc",
    name: process.env.OOPSDESK_OIDC_NAME || "single sign-on",
    type: "oauth",
    wellKnown: `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
    clientId: process.env.OOPSDESK_OIDC_ID,
    clientSecret: process.env.OOPSDESK_OIDC_SECRET,
    authorization: { params: { scope: "openid email" } },
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    profile: (profile) => ({ id: profile.sub, email: profile.email_verified === true ? profile.email : null }),
  };
}

/** Not next-auth's own GitHub provider, which also accepts an unverified address. */
function gitHub(clientId: string): OAuthConfig<GitHubProfile> {
  const enterprise = process.env.OOPSDESK_GITHUB_URL?.replace(/\/$/, "");
  const site = enterprise ?? "https://github.com";
  const api = enterprise ? `${enterprise}/api/v3` : "https://api.github.com";
  return {
    id: "github",
    name: "GitHub",
    type: "oauth",
    clientId,
    clientSecret: process.env.OOPSDESK_GITHUB_SECRET,
    authorization: { url: `${site}/login/oauth/authorize`, params: { scope: "user:email" } },
    token: `${site}/login/oauth/access_token`,
    issuer: `${site}/login/oauth`,
    userinfo: {
      request: async ({ tokens }) => {
        const reply = await fetch(`${api}/user/emails`, {
          headers: { Authorization: `Bearer ${tokens.access_token}` },
        });
        const addresses: GitHubAddress[] = reply.ok ? await reply.json() : [];
        return { email: addresses.find((address) => address.primary && address.verified)?.email };
      },
    },
    profile: ({ email }) => ({ id: email ?? "unverified", email }),
  };
}

export function outsideProviders(): (OAuthConfig<OidcProfile> | OAuthConfig<GitHubProfile>)[] {
  const { OOPSDESK_OIDC_ISSUER: issuer, OOPSDESK_GITHUB_ID: gitHubId } = process.env;
  return [...(issuer ? [oidc(issuer)] : []), ...(gitHubId ? [gitHub(gitHubId)] : [])];
}
