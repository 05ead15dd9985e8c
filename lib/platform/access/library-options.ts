import type { BetterAuthOptions } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { driver } from "@/lib/platform/database/database";
import { queuedClient } from "@/lib/platform/database/queued-client";

const SESSION_DAYS = 14;
/** How long someone may take at the provider. */
const SIGN_ON_SECONDS = 600;

export interface Site {
  secret: string;
  url: string;
}

/** What passwords and single sign-on share, so that both make the same sessions. */
export function libraryOptions({ secret, url }: Site): BetterAuthOptions {
  return {
    secret,
    baseURL: url,
    database: prismaAdapter(queuedClient(["user", "session", "account", "verification"]), {
      provider: driver().dialect,
    }),
    // Pages cannot set a cookie, so a session is not extended by use.
    session: { expiresIn: SESSION_DAYS * 86_400, disableSessionRefresh: true },
    advanced: {
      cookiePrefix: "resumegate",
      useSecureCookies: url.startsWith("https:"),
      cookies: { state: { attributes: { maxAge: SIGN_ON_SECONDS } } },
    },
    // The library's limits know nothing of accounts, and do not cover calls made from our own routes.
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    logger: { disabled: true },
  };
}
