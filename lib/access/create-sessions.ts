import { prismaAdapter } from "better-auth/adapters/prisma";
import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { driver } from "@/lib/db/database";
import { queuedClient } from "@/lib/db/queued-client";
import { Problem } from "@/lib/errors";
import type { Sessions } from "./sessions";

const SESSION_DAYS = 14;

/** None of the library's own routes is mounted: they would let anyone sign up. Our routes call the three that we need. */
export function createSessions({ secret, url }: { secret: string; url: string }): Sessions {
  const auth = betterAuth({
    secret,
    baseURL: url,
    database: prismaAdapter(queuedClient(["user", "session", "account", "verification"]), {
      provider: driver().dialect,
    }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    // Pages cannot set a cookie, so a session is not extended by use.
    session: { expiresIn: SESSION_DAYS * 86_400, disableSessionRefresh: true },
    advanced: { cookiePrefix: "resumegate", useSecureCookies: url.startsWith("https:") },
    telemetry: { enabled: false },
    logger: { disabled: true },
  });
  return {
    userId: async (headers) => (await auth.api.getSession({ headers }))?.user.id ?? null,
    async signIn(email, password, headers) {
      try {
        const reply = await auth.api.signInEmail({ body: { email, password }, headers, returnHeaders: true });
        return reply.headers.getSetCookie();
      } catch (error) {
        if (isAPIError(error) && error.statusCode < 500)
          throw new Problem("unauthenticated", "The e-mail address or the password is wrong.");
        throw error;
      }
    },
    signOut: async (headers) => (await auth.api.signOut({ headers, returnHeaders: true })).headers.getSetCookie(),
    hashPassword: async (password) => (await auth.$context).password.hash(password),
  };
}
