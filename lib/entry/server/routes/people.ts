import { get, patch, post, remove, type Route } from "@/lib/entry/server/route";
import { createToken, listTokens, revokeToken, tokenInput } from "@/lib/platform/access/tokens";
import {
  changeRole,
  inviteAgain,
  inviteUser,
  listRecipients,
  listUsers,
  removeUser,
  roleInput,
  userInput,
} from "@/lib/platform/access/users";
import { byId } from "./params";
import { signInRoutes } from "./sign-in";

export const peopleRoutes: Route[] = [
  ...signInRoutes,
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
];
