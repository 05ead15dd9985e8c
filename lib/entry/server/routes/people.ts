import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { addressOf, sessionHeaders } from "@/lib/entry/server/identify";
import { accessError } from "@/lib/i18n/en/access-errors";
import { changePassword, passwordChange } from "@/lib/platform/access/change-password";
import { acceptInput, acceptInvitation, emailAddress, givenPassword } from "@/lib/platform/access/invitations";
import { sameSitePath } from "@/lib/platform/access/same-site-path";
import { sessions, type SingleSignOn } from "@/lib/platform/access/sessions";
import { limitLink, limitPassword, limitSignOn } from "@/lib/platform/access/sign-in-limits";
import { CALLBACK_PATH } from "@/lib/platform/access/single-sign-on";
import { createToken, listTokens, revokeToken, tokenInput } from "@/lib/platform/access/tokens";
import {
  changeUser,
  inviteAgain,
  inviteUser,
  listRecipients,
  listUsers,
  removeUser,
  userChange,
  userInput,
} from "@/lib/platform/access/users";
import { onlyPage } from "@/lib/platform/database/paging";
import { get, post, remove, patch, byId, type Call, type Route } from "@/lib/platform/http/route";

const signInInput = z.object({ email: emailAddress, password: givenPassword });
const signOnInput = z.object({ next: z.string().max(8000).optional() });

async function signIn({ request, response }: Call, email: string, password: string): Promise<{ email: string }> {
  response.setHeader("set-cookie", await sessions().signIn(email, password, sessionHeaders(request)));
  return { email };
}

function singleSignOn(): SingleSignOn {
  const found = sessions().singleSignOn;
  if (!found) throw new Problem("not_found", accessError("noSingleSignOn"));
  return found;
}

const signInRoutes: Route[] = [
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

export const peopleRoutes: Route[] = [
  ...signInRoutes,
  get("/api/v1/me", { summary: "Who the caller is", who: "anyone" }, ({ actor }) => actor),
  post(
    "/api/v1/me/password",
    {
      summary: "Change the caller's own password",
      who: "viewer",
      body: passwordChange,
      verbatim: ["currentPassword", "newPassword"],
    },
    ({ actor, body, request, now }) =>
      changePassword(actor, body, { address: addressOf(request), headers: sessionHeaders(request) }, now),
  ),

  get("/api/v1/people", { summary: "List who can take a hand-off", who: "responder" }, async ({ actor }) =>
    onlyPage(await listRecipients(actor)),
  ),
  get("/api/v1/users", { summary: "List people", who: "admin" }, async ({ actor }) => onlyPage(await listUsers(actor))),
  post(
    "/api/v1/users",
    { summary: "Invite a person", who: "admin", body: userInput, status: 201 },
    ({ actor, body, baseUrl, now }) => inviteUser(actor, body, baseUrl, now),
  ),
  patch(
    "/api/v1/users/{id}",
    { summary: "Change a person's name, e-mail address or role", who: "admin", params: byId, body: userChange },
    ({ actor, params, body, now }) => changeUser(actor, params.id, body, now),
  ),
  remove("/api/v1/users/{id}", { summary: "Remove a person", who: "admin", params: byId }, ({ actor, params, now }) =>
    removeUser(actor, params.id, now),
  ),
  post(
    "/api/v1/users/{id}/invitation",
    { summary: "Make a fresh link for a person", who: "admin", params: byId, status: 201 },
    ({ actor, params, baseUrl, now }) => inviteAgain(actor, params, baseUrl, now),
  ),

  get("/api/v1/tokens", { summary: "List tokens", who: "admin" }, async ({ actor }) =>
    onlyPage(await listTokens(actor)),
  ),
  post(
    "/api/v1/tokens",
    { summary: "Make a token, shown once", who: "admin", body: tokenInput, status: 201 },
    ({ actor, body, now }) => createToken(actor, body, now),
  ),
  remove("/api/v1/tokens/{id}", { summary: "Revoke a token", who: "admin", params: byId }, ({ actor, params, now }) =>
    revokeToken(actor, params.id, now),
  ),
];
