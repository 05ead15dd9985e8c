import { z } from "zod";
import { acceptInput, acceptInvitation, emailAddress } from "@/lib/access/invitations";
import { sessions } from "@/lib/access/sessions";
import { createToken, listTokens, revokeToken, tokenInput } from "@/lib/access/tokens";
import {
  changeRole,
  inviteAgain,
  inviteUser,
  listRecipients,
  listUsers,
  removeUser,
  roleInput,
  userInput,
} from "@/lib/access/users";
import { auditQuery, listAudit } from "@/lib/audit/list-audit";
import { sessionHeaders } from "@/lib/server/identify";
import { type Call, type Route, get, patch, post, remove } from "@/lib/server/route";
import { byId } from "./params";

const signInInput = z.object({ email: emailAddress, password: z.string().max(128) });

async function signIn({ request, response }: Call, email: string, password: string): Promise<{ email: string }> {
  response.setHeader("set-cookie", await sessions().signIn(email, password, sessionHeaders(request)));
  return { email };
}

export const peopleRoutes: Route[] = [
  post("/api/v1/session", { summary: "Sign in", who: "public", body: signInInput }, (call) =>
    signIn(call, call.body.email, call.body.password),
  ),
  remove("/api/v1/session", { summary: "Sign out", who: "public" }, async ({ request, response }) => {
    response.setHeader("set-cookie", await sessions().signOut(sessionHeaders(request)));
  }),
  post(
    "/api/v1/invitations/accept",
    { summary: "Use a set-up or invitation link, and sign in", who: "public", body: acceptInput },
    async (call) => signIn(call, (await acceptInvitation(call.body, call.now)).email, call.body.password),
  ),
  get("/api/v1/me", { summary: "Who the caller is", who: "anyone" }, ({ actor }) => actor),

  get("/api/v1/people", { summary: "List who can take a hand-off", who: "responder" }, async ({ actor }) => ({
    items: await listRecipients(actor),
    nextCursor: null,
  })),
  get("/api/v1/users", { summary: "List people", who: "admin" }, async ({ actor }) => ({
    items: await listUsers(actor),
    nextCursor: null,
  })),
  post(
    "/api/v1/users",
    { summary: "Invite a person", who: "admin", body: userInput, status: 201 },
    ({ actor, body, baseUrl, now }) => inviteUser(actor, body, baseUrl, now),
  ),
  patch(
    "/api/v1/users/{id}",
    { summary: "Change a person's role", who: "admin", params: byId, body: roleInput },
    ({ actor, params, body, now }) => changeRole(actor, params.id, body, now),
  ),
  remove("/api/v1/users/{id}", { summary: "Remove a person", who: "admin", params: byId }, ({ actor, params, now }) =>
    removeUser(actor, params.id, now),
  ),
  post(
    "/api/v1/users/{id}/invitation",
    { summary: "Make a fresh link for a person", who: "admin", params: byId, status: 201 },
    ({ actor, params, baseUrl, now }) => inviteAgain(actor, params, baseUrl, now),
  ),

  get("/api/v1/tokens", { summary: "List tokens", who: "admin" }, async ({ actor }) => ({
    items: await listTokens(actor),
    nextCursor: null,
  })),
  post(
    "/api/v1/tokens",
    { summary: "Make a token, shown once", who: "admin", body: tokenInput, status: 201 },
    ({ actor, body, now }) => createToken(actor, body, now),
  ),
  remove("/api/v1/tokens/{id}", { summary: "Revoke a token", who: "admin", params: byId }, ({ actor, params, now }) =>
    revokeToken(actor, params.id, now),
  ),

  get(
    "/api/v1/audit",
    { summary: "List audit entries, newest first", who: "lead", query: auditQuery },
    ({ actor, query }) => listAudit(actor, query),
  ),
];
