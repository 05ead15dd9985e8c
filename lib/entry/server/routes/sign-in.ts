import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { addressOf, sessionHeaders } from "@/lib/entry/server/identify";
import { get, post, remove, type Call, type Route } from "@/lib/entry/server/route";
import { acceptInput, acceptInvitation, emailAddress } from "@/lib/platform/access/invitations";
import { sameSitePath } from "@/lib/platform/access/same-site-path";
import { sessions, type SingleSignOn } from "@/lib/platform/access/sessions";
import { limitLink, limitPassword, limitSignOn } from "@/lib/platform/access/sign-in-limits";
import { CALLBACK_PATH } from "@/lib/platform/access/single-sign-on";

const signInInput = z.object({ email: emailAddress, password: z.string().max(128) });
const signOnInput = z.object({ next: z.string().max(8000).optional() });

async function signIn({ request, response }: Call, email: string, password: string): Promise<{ email: string }> {
  response.setHeader("set-cookie", await sessions().signIn(email, password, sessionHeaders(request)));
  return { email };
}

function singleSignOn(): SingleSignOn {
  const found = sessions().singleSignOn;
  if (!found) throw new Problem("not_found", "Single sign-on is not set up on this server.");
  return found;
}

export const signInRoutes: Route[] = [
  post("/api/v1/session", { summary: "Sign in", who: "public", body: signInInput }, (call) => {
    const { email, password } = call.body;
    return limitPassword({ email, address: addressOf(call.request) }, call.now, () => signIn(call, email, password));
  }),
  remove("/api/v1/session", { summary: "Sign out", who: "public" }, async ({ request, response }) => {
    response.setHeader("set-cookie", await sessions().signOut(sessionHeaders(request)));
  }),
  post(
    "/api/v1/invitations/accept",
    { summary: "Use a set-up or invitation link, and sign in", who: "public", body: acceptInput },
    async (call) => {
      const email = await limitLink(addressOf(call.request), call.now, () => acceptInvitation(call.body, call.now));
      return signIn(call, email, call.body.password);
    },
  ),
  post(
    "/api/v1/single-sign-on",
    { summary: "Begin single sign-on, and get the provider's address", who: "public", body: signOnInput },
    async (call) => {
      const signOn = singleSignOn();
      await limitSignOn(addressOf(call.request), call.now);
      const { url, cookies } = await signOn.start(sameSitePath(call.body.next), sessionHeaders(call.request));
      call.response.setHeader("set-cookie", cookies);
      return { url };
    },
  ),
  get(CALLBACK_PATH, { summary: "Where the provider sends the browser back", who: "public" }, async (call) => {
    const search = /\?.*/.exec(call.request.url ?? "")?.[0] ?? "";
    const { url, cookies } = await singleSignOn().finish(search, sessionHeaders(call.request));
    call.response.writeHead(303, { location: url, "set-cookie": cookies, "cache-control": "no-store" }).end();
  }),
];
