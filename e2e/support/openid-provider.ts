import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { type RequestListener, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const CLIENT = { client_id: "resumegate", client_secret: "a secret with + and % in it" };
const LOGIN_FORM = `<!doctype html><title>Provider</title><form method="post">
  <label>Account <input name="account"></label> <button>Continue</button> <button name="cancel" value="1">Cancel</button>`;

// The library warns that it prefers a newer Node, and that it keeps its data in memory.
const { warn } = console;
console.warn = (...words) => void (`${words[0]}`.startsWith("oidc-provider") || warn(...words));
const { Provider } = await import("oidc-provider");

export type OpenIdProvider = Awaited<ReturnType<typeof startOpenIdProvider>>;

/** A real provider on a local port. It answers 503 until `serve` names its client, whose address is known only later. */
export async function startOpenIdProvider() {
  let listener: RequestListener = (_, response) => void response.writeHead(503).end();
  const http = createServer((request, response) => listener(request, response));
  await once(http.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  /** Each account's claims. An account that is not here has its own name as a verified address. */
  const claims = new Map<string, object>();

  function serve(...sites: string[]) {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: sites.map((site) => `${site}/api/v1/single-sign-on/callback`) }],
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      cookies: { keys: ["only for tests"] },
      claims: { email: ["email", "email_verified"] },
      pkce: { required: () => true },
      // Its own login page fetches a font from the network.
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, ...(claims.get(sub) ?? { email: sub, email_verified: true }) }),
      }),
    });
    const answer = provider.callback();
    listener = async (request, response) => {
      if (!request.url!.startsWith("/interaction/")) return answer(request, response);
      if (request.method === "GET")
        return void response.writeHead(200, { "content-type": "text/html" }).end(LOGIN_FORM);
      const form = new URLSearchParams(await text(request));
      if (form.has("cancel")) return provider.interactionFinished(request, response, { error: "access_denied" });
      const accountId = form.get("account")!;
      const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope("openid email");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    };
  }

  return {
    issuer,
    claims,
    serve,
    env: {
      RESUMEGATE_OIDC_ISSUER: issuer,
      RESUMEGATE_OIDC_CLIENT_ID: CLIENT.client_id,
      RESUMEGATE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      RESUMEGATE_OIDC_NAME: "Example ID",
    },
    async stop() {
      http.close().closeAllConnections();
    },
  };
}
