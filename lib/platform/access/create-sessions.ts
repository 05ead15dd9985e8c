import { isAPIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { Problem } from "@/lib/base/errors";
import { accessError } from "@/lib/i18n/en/access-errors";
import { read } from "@/lib/platform/database/database";
import { libraryOptions, type Site } from "./library-options";
import { LOCKED_PEOPLE } from "./locked-access";
import type { Sessions } from "./sessions";
import { accessSettings } from "./settings";
import { createSingleSignOn } from "./single-sign-on";

/** None of the library's own routes is mounted: they would let anyone sign up. Our routes call the few that we need. */
export function createSessions(site: Site): Sessions {
  const auth = betterAuth({ ...libraryOptions(site), emailAndPassword: { enabled: true, disableSignUp: true } });
  const { provider } = accessSettings();
  return {
    session: async (headers) => (await auth.api.getSession({ headers }))?.session ?? null,
    async signIn(email, password, headers) {
      try {
        const reply = await auth.api.signInEmail({ body: { email, password }, headers, returnHeaders: true });
        if (await read().user.count({ where: { email, ...LOCKED_PEOPLE } }))
          throw new Problem("forbidden", accessError("locked"));
        return reply.headers.getSetCookie();
      } catch (error) {
        if (isAPIError(error) && error.statusCode < 500)
          throw new Problem("unauthenticated", accessError("wrongSignIn"));
        throw error;
      }
    },
    signOut: async (headers) => (await auth.api.signOut({ headers, returnHeaders: true })).headers.getSetCookie(),
    hashPassword: async (password) => (await auth.$context).password.hash(password),
    verifyPassword: async (password, hash) => (await auth.$context).password.verify({ password, hash }),
    singleSignOn: provider && createSingleSignOn(site, provider),
  };
}
