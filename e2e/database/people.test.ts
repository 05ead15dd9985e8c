import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ON_POSTGRESQL } from "../support/database";
import { BIN } from "../support/server";
import { newStop, useServer } from "../support/stops";

const server = useServer();
const password = "a long enough password";
const tokenIn = (link: string) => /token=([\w-]+)/.exec(link)![1]!;
const cookieOf = ({ headers }: { headers: Headers }) => ({
  token: null,
  headers: { cookie: headers.getSetCookie()[0]!.split(";")[0]!, origin: server.url },
});
const accept = (link: string, more = {}) =>
  server.api("POST", "/invitations/accept", { token: null, body: { token: tokenIn(link), password, ...more } });
const signIn = (email: string, given = password) =>
  server.api("POST", "/session", { token: null, body: { email, password: given } });
const me = async (caller: object) => (await server.api("GET", "/me", caller)).status;

test("the set-up link makes one admin, once; a restart replaces it, and the last admin stays", async () => {
  const first = server.output();
  await server.restart();
  const link = server.output();
  expect((await accept(first, { name: "Too late", email: "late@example.com" })).status).toBe(404);
  expect((await accept(link, { name: "No address" })).json.errors[0].path).toBe("email");
  expect((await accept(link, { name: "A", email: "a@example.com", password: "short" })).json.errors[0].path).toBe(
    "password",
  );

  const replies = await Promise.all(
    [1, 2, 3].map((n) => accept(link, { name: "First admin", email: `First${n}@Example.com` })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 404, 404]);
  const joined = replies.find(({ status }) => status === 200)!;
  expect(joined.headers.getSetCookie()[0]).toMatch(/HttpOnly; SameSite=Lax/);
  const { id, role } = await server.ok("GET", "/me", cookieOf(joined));
  expect(role).toBe("admin");

  expect((await server.api("DELETE", `/users/${id}`)).status).toBe(409);
  expect((await server.api("PATCH", `/users/${id}`, { body: { role: "lead" } })).status).toBe(409);
  await server.restart();
  expect([server.output().includes("token="), await me(cookieOf(joined))]).toEqual([false, 200]);
});

test("an invitation works once, for the person and the role that it was made for", async () => {
  const { email, inviteUrl, id } = await server.person("viewer", "Invited");
  expect((await signIn(email)).status).toBe(401);
  const joined = await accept(inviteUrl, { name: "Someone else", email: "else@example.com", role: "admin" });
  expect(await server.ok("GET", "/me", cookieOf(joined))).toEqual({
    kind: "person",
    id,
    name: "Invited",
    role: "viewer",
  });
  expect((await accept(inviteUrl)).status).toBe(404);
  expect((await server.api("POST", "/users", { body: { name: "Again", email, role: "admin" } })).status).toBe(409);

  expect((await signIn(email, "not the password")).status).toBe(401);
  const session = cookieOf(await signIn(email.toUpperCase()));
  await server.ok("DELETE", "/session", session);
  expect([await me(session), await me(cookieOf(joined))]).toEqual([401, 200]);
});

test("the sign-in library's own routes are not there", async () => {
  for (const path of ["sign-up/email", "admin/impersonate-user", "update-user"]) {
    expect((await fetch(`${server.url}/api/auth/${path}`, { method: "POST", body: "{}" })).status).toBe(404);
  }
});

test("a new role, a removal and a revoked token take effect at once", async () => {
  const { id, token, inviteUrl, email } = await server.person("admin");
  const session = cookieOf(await accept(inviteUrl));
  await server.ok("GET", "/users", { token });
  await server.ok("PATCH", `/users/${id}`, { body: { role: "viewer" } });
  for (const caller of [{ token }, session]) expect((await server.api("GET", "/users", caller)).status).toBe(403);
  await server.ok("DELETE", `/users/${id}`);
  expect([await me({ token }), await me(session), (await signIn(email)).status]).toEqual([401, 401, 401]);

  await server.ok("POST", "/users", { body: { name: "Back again", email, role: "viewer" } });
  expect([await me({ token }), (await signIn(email)).status]).toEqual([401, 401]);

  const wall = await server.ok("POST", "/tokens", { body: { name: "Wall", kind: "wall" } });
  expect(await me({ token: wall.token })).toBe(200);
  await server.ok("DELETE", `/tokens/${wall.id}`);
  expect(await me({ token: wall.token })).toBe(401);
});

test("another site cannot act with a person's cookie", async () => {
  const { inviteUrl } = await server.person("responder");
  const [{ headers }, stop] = [cookieOf(await accept(inviteUrl)), await newStop(server)];
  const noteFrom = async (origin: string) =>
    (
      await server.api("POST", "/notes", {
        token: null,
        headers: { ...headers, origin },
        body: { ...stop.key, text: "hello" },
      })
    ).status;
  expect([await noteFrom("https://elsewhere.example"), await noteFrom("null"), await noteFrom(server.url)]).toEqual([
    403, 403, 201,
  ]);
  const noteWith = async (more: object) =>
    server.api("POST", "/notes", {
      token: null,
      headers: { cookie: headers.cookie, ...more },
      body: { ...stop.key, text: "hello" },
    });
  expect((await noteWith({})).json).toMatchObject({ status: 403, detail: expect.stringContaining("Origin header") });
  expect((await noteWith({ "sec-fetch-site": "cross-site" })).status).toBe(403);
  expect((await noteWith({ "sec-fetch-site": "same-origin" })).status).toBe(201);
});

test("the audit log names the person, and the token that they acted through", async () => {
  const [{ id, token }, stop] = [await server.person("responder", "Night shift"), await newStop(server)];
  await stop.answer({ not_running: "yes" }, token);
  expect((await server.ok("GET", "/audit", { query: stop.key })).items).toMatchObject([
    {
      action: "answer.given",
      actor: { id, name: "Night shift", tokenId: expect.any(String) },
      detail: { item: "not_running", answer: "yes" },
    },
  ]);
});

test("someone who is locked out gets a link on the server's host, which ends their old sessions", async () => {
  const { email, inviteUrl } = await server.person("lead");
  const old = cookieOf(await accept(inviteUrl));
  const link = execFileSync(process.execPath, [BIN, "invite", email], { env: server.environment, encoding: "utf8" });
  await accept(link, { password: "another long password" });
  expect([await me(old), (await signIn(email)).status, (await signIn(email, "another long password")).status]).toEqual([
    401, 401, 200,
  ]);
});

test.skipIf(ON_POSTGRESQL)("no token, link or password is on disk", async () => {
  const [waiting, joined] = [await server.person("lead", "Findable name"), await server.person("lead")];
  await accept(joined.inviteUrl);
  const disk = readdirSync(server.dataDir)
    .map((name) => readFileSync(join(server.dataDir, name), "latin1"))
    .join("");
  expect(disk.includes("Findable name")).toBe(true);
  const secrets = [waiting.token, tokenIn(waiting.inviteUrl), await server.jobToken(), password, server.adminToken];
  expect(secrets.filter((secret) => disk.includes(secret))).toEqual([]);
});
