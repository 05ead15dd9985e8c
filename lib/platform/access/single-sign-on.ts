import { setTimeout as sleep } from "node:timers/promises";
import type { BetterAuthOptions } from "better-auth";
import { betterAuth } from "better-auth/minimal";
import { genericOAuth, type GenericOAuthConfig } from "better-auth/plugins/generic-oauth";
import { v7 as uuid } from "uuid";
import { Problem } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { accessError } from "@/lib/i18n/en/access-errors";
import { audit } from "@/lib/platform/audit/audit";
import { read } from "@/lib/platform/database/database";
import type { User } from "@/lib/platform/database/driver";
import { signOnRefusal, type Role } from "@/lib/protocol/access";
import { changePeople, hasJoined } from "./invitations";
import { libraryOptions, type Site } from "./library-options";
import type { Redirect, SingleSignOn } from "./sessions";
import type { Provider } from "./settings";

const PROVIDER_ID = "oidc";

/** Someone whom the provider vouches for, with an address that it has verified. */
interface Identity {
  accountId: string;
  email: string;
}

async function personToLink({ accountId, email }: Identity): Promise<User | null> {
  if (await read().account.count({ where: { providerId: PROVIDER_ID, accountId } })) return null;
  return read().user.findFirst({ where: { email, removedAt: null } });
}

/** Ties the provider's account to the invited person with its address. For anyone else it does nothing, and they stay out. */
async function linkAccount(identity: Identity, now: Date): Promise<void> {
  if (!(await personToLink(identity))) return;
  await changePeople(async (tx) => {
    const user = await personToLink(identity);
    if (!user) return;
    const { accountId, email } = identity;
    const actor = { kind: "person", id: user.id, name: user.name, role: user.role as Role } as const;
    if (!(await hasJoined(tx, user.id))) {
      // Their link has done its job, and whoever found it later could set a password with it.
      await tx.invitation.deleteMany({ where: { userId: user.id, usedAt: null } });
      await audit(tx, { actor, action: "user.joined", at: now, detail: { role: user.role } });
    }
    await tx.account.create({
      data: { id: uuid(), userId: user.id, providerId: PROVIDER_ID, accountId, createdAt: now, updatedAt: now },
    });
    await audit(tx, { actor, action: "user.linked", at: now, detail: { email, accountId } });
  });
}

export const CALLBACK_PATH = "/api/v1/single-sign-on/callback";
const PROVIDER_WAIT_MS = 15_000;

function providerConfig(site: Site, { issuer, clientId, clientSecret }: Provider): GenericOAuthConfig {
  // Two providers may use the same subject for different people.
  const accountIdOf = ({ sub }: { sub?: unknown }): string => `${issuer} ${String(sub)}`;
  return {
    providerId: PROVIDER_ID,
    discoveryUrl: `${issuer}/.well-known/openid-configuration`,
    clientId,
    clientSecret,
    authentication: "basic",
    scopes: ["openid", "email"],
    redirectURI: site.url + CALLBACK_PATH,
    requireIdTokenVerification: true,
    disableSignUp: true,
    accountSubject: ({ profile }) => accountIdOf(profile),
    // Called once the provider's answer is verified. We link here, not the library, so that the audit entry shares the transaction.
    async mapProfileToUser(profile) {
      if (!profile.sub || !profile.email || profile.emailVerified !== true) return { email: "" };
      await linkAccount({ accountId: accountIdOf(profile), email: profile.email.toLowerCase() }, new Date());
      return {};
    },
  };
}

function signOnOptions(site: Site, provider: Provider): BetterAuthOptions {
  return {
    ...libraryOptions(site),
    plugins: [genericOAuth({ config: [providerConfig(site, provider)] })],
    // The provider's tokens are not kept: we never call it again.
    account: { accountLinking: { enabled: false }, updateAccountOnSignIn: false },
    onAPIError: { errorURL: `${site.url}/sign-in` },
    logger: { level: "error", log: logFault },
  };
}

/** What an admin needs to fix the settings. Of the provider's answer only its code is logged. */
function logFault(_: string, message: string, cause?: { error?: unknown }): void {
  if (signOnRefusal(message) !== "failed") return;
  // The library's advice for this is meant for programmers, and the person has been told.
  if (message.includes("did not return an email")) return;
  log.warn({ code: typeof cause?.error === "string" ? cause.error : undefined }, `Single sign-on: ${message}`);
}

async function giveUp(): Promise<never> {
  await sleep(PROVIDER_WAIT_MS, undefined, { ref: false });
  throw new Error("The provider did not answer in time.");
}

/** It has an instance of the library to itself, made on first use: a provider that hangs must not hold up passwords. */
export function createSingleSignOn(site: Site, provider: Provider): SingleSignOn {
  let made: ReturnType<typeof betterAuth> | undefined;

  async function through(step: (auth: NonNullable<typeof made>) => Promise<Redirect>): Promise<Redirect | null> {
    try {
      return await Promise.race([step((made ??= betterAuth(signOnOptions(site, provider)))), giveUp()]);
    } catch (error) {
      log.warn(`Single sign-on: ${String(error)}`);
      made = undefined;
      return null;
    }
  }

  return {
    name: provider.name,
    async start(next, headers) {
      const body = {
        provider: PROVIDER_ID,
        callbackURL: site.url + next,
        errorCallbackURL: `${site.url}/sign-in?${new URLSearchParams({ next })}`,
      };
      const redirect = await through(async (auth) => {
        const reply = await auth.api.signInSocial({ body, headers, returnHeaders: true });
        if (!reply.response.url) throw new Error("The provider has no address to sign in at.");
        return { url: reply.response.url, cookies: reply.headers.getSetCookie() };
      });
      if (redirect) return redirect;
      throw new Problem("unavailable", accessError("providerDown"));
    },
    async finish(search, headers) {
      const redirect = await through(async (auth) => {
        const address = new URL(`${(await auth.$context).baseURL}/callback/${PROVIDER_ID}${search}`);
        const reply = await auth.handler(new Request(address, { headers }));
        const url = reply.headers.get("location");
        if (!url) throw new Error(`The callback ended with HTTP ${reply.status}.`);
        return { url, cookies: reply.headers.getSetCookie() };
      });
      return redirect ?? { url: `${site.url}/sign-in?error=failed`, cookies: [] };
    },
  };
}
