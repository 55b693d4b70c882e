import { createSign, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export type IdentityProvider = { url: string; person: { email: string; verified: boolean }; close: () => void };

/** A local provider that approves whoever `person` is. It speaks OpenID Connect, and the part of GitHub's OAuth that we use. */
export async function startIdentityProvider(clientId: string): Promise<IdentityProvider> {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");
  let nonce: string | null = null;

  const idToken = () => {
    const now = Math.floor(Date.now() / 1000);
    const { email, verified } = provider.person;
    const claims = {
      iss: provider.url,
      aud: clientId,
      sub: email,
      iat: now,
      exp: now + 60,
      nonce,
      email,
      email_verified: verified,
    };
    const unsigned = `${encode({ alg: "RS256" })}.${encode(claims)}`;
    return `${unsigned}.${createSign("RSA-SHA256").update(unsigned).sign(privateKey, "base64url")}`;
  };
  const answers: Record<string, () => unknown> = {
    "/.well-known/openid-configuration": () => {
      const { url } = provider;
      return {
        issuer: url,
        authorization_endpoint: `${url}/authorize`,
        token_endpoint: `${url}/token`,
        jwks_uri: `${url}/keys`,
      };
    },
    "/keys": () => ({ keys: [publicKey.export({ format: "jwk" })] }),
    "/token": () => ({ access_token: "access", token_type: "Bearer", id_token: idToken() }),
    "/login/oauth/access_token": () => ({ access_token: "access", token_type: "bearer" }),
    "/api/v3/user/emails": () => [{ ...provider.person, primary: true }],
  };

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, provider.url);
    if (pathname.endsWith("/authorize")) {
      nonce = searchParams.get("nonce");
      response
        .writeHead(302, {
          Location: `${searchParams.get("redirect_uri")}?code=code&state=${searchParams.get("state")}`,
        })
        .end();
    } else {
      response
        .writeHead(answers[pathname] ? 200 : 404, { "Content-Type": "application/json" })
        .end(JSON.stringify(answers[pathname]?.()));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const provider: IdentityProvider = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    person: { email: "", verified: false },
    close: () => server.close().closeAllConnections(),
  };
  return provider;
}
