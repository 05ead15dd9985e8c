import { afterAll, beforeAll, expect, test } from "vitest";
import { type OpenIdProvider, startOpenIdProvider } from "../support/openid-provider";
import { type TestServer, startServer } from "../support/server";
import { PASSWORD, acceptLink, joinedPerson } from "../support/sessions";

let provider: OpenIdProvider;
let server: TestServer;
let misconfigured: TestServer;
let whileDown: number[];

beforeAll(async () => {
  provider = await startOpenIdProvider();
  [server, misconfigured] = await Promise.all([
    startServer({ env: provider.env }),
    startServer({ env: { ...provider.env, RESUMEGATE_OIDC_CLIENT_SECRET: "an outdated secret" } }),
  ]);
  const { email } = await joinedPerson(server, "viewer");
  whileDown = [
    (await server.api("POST", "/single-sign-on", { token: null })).status,
    (await server.api("POST", "/session", { token: null, body: { email, password: PASSWORD } })).status,
  ];
  provider.serve(server.url, misconfigured.url);
});
afterAll(() => Promise.all([server.stop(), misconfigured.stop(), provider.stop()]));

/** Keeps cookies, and follows no redirect by itself. */
function newBrowser(site = server) {
  const jar = new Map<string, string>();
  async function go(url: string, init: RequestInit = {}) {
    const cookie = [...jar.values()].join("; ");
    const response = await fetch(url, { ...init, redirect: "manual", headers: { cookie } });
    for (const line of response.headers.getSetCookie()) jar.set(line.split("=")[0]!, line.split(";")[0]!);
    return { body: await response.text(), to: new URL(response.headers.get("location") ?? "", url).href };
  }
  /** Up to the address to which the provider sends the browser back. */
  async function callback(form: Record<string, string>, next?: string) {
    const begun = await go(`${site.url}/api/v1/single-sign-on`, { method: "POST", body: JSON.stringify({ next }) });
    const login = await go(JSON.parse(begun.body).url);
    return (await go((await go(login.to, { method: "POST", body: new URLSearchParams(form) })).to)).to;
  }
  const me = async () => JSON.parse((await go(`${site.url}/api/v1/me`)).body);
  async function land(url: string) {
    const { to } = await go(url);
    return { to, error: new URL(to).searchParams.get("error"), id: (await me()).id };
  }
  return {
    callback,
    land,
    me,
    signOn: async (account: string, next?: string) => land(await callback({ account }, next)),
  };
}

test("passwords work while the provider is down", () => expect(whileDown).toEqual([503, 200]));

test("an invited person comes back to the page they asked for, with the role they were given", async () => {
  const { id, email, inviteUrl } = await server.person("lead", "Invited lead");
  provider.claims.set("staff-1", { email: email.toUpperCase(), email_verified: true });
  const [browser, next] = [newBrowser(), "/decision?job=%E6%97%A5%E5%A0%B1+100%25&period=a%26b"];
  expect(await browser.signOn("staff-1", next)).toEqual({ to: server.url + next, error: null, id });
  expect(await browser.me()).toMatchObject({ name: "Invited lead", role: "lead" });
  expect((await newBrowser().signOn("staff-1")).id).toBe(id);

  const { items } = await server.ok("GET", "/audit", { query: { actor: id } });
  expect(items.map(({ action }) => action)).toEqual(["user.linked", "user.joined"]);
  expect((await acceptLink(server, inviteUrl)).status).toBe(404);
});

test("it never leads to another site", async () => {
  const { email } = await server.person("viewer");
  for (const next of ["https://elsewhere.example/", "//elsewhere.example", "@elsewhere.example"])
    expect((await newBrowser().signOn(email, next)).to).toBe(`${server.url}/`);
});

test("someone who is not invited stays out, and no account is made", async () => {
  const { to, ...rest } = await newBrowser().signOn("stranger@example.com", "/jobs");
  expect([to, rest.id]).toEqual([`${server.url}/sign-in?next=%2Fjobs&error=signup_disabled`, undefined]);
  expect(JSON.stringify(await server.ok("GET", "/users"))).not.toContain("stranger");
});

test.each([false, "false", undefined])("an address whose email_verified is %j lets nobody in", async (verified) => {
  const { email } = await server.person("admin");
  provider.claims.set(email, { email, email_verified: verified });
  expect(await newBrowser().signOn(email)).toMatchObject({ error: "email_not_found", id: undefined });
});

test("a removed person is signed out and stays out, until they are invited again", async () => {
  const { id, email } = await server.person("responder");
  const before = newBrowser();
  expect((await before.signOn(email)).id).toBe(id);
  await server.ok("DELETE", `/users/${id}`);
  expect(await newBrowser().signOn(email)).toMatchObject({ error: "account_not_linked", id: undefined });

  await server.ok("POST", "/users", { body: { name: "Back again", email, role: "viewer" } });
  expect([(await before.me()).status, (await newBrowser().signOn(email)).id]).toEqual([401, id]);
});

test("the provider's answer works once, and only in the browser that asked", async () => {
  const { id, email } = await server.person("viewer");
  const browser = newBrowser();
  const url = await browser.callback({ account: email });
  expect(await newBrowser().land(url)).toMatchObject({ error: "state_mismatch", id: undefined });
  expect((await browser.land(url)).id).toBe(id);
  expect((await browser.land(url)).error).toBe("state_mismatch");
});

test("a wrong client secret lets nobody in, and the log says why without showing it", async () => {
  const { email } = await misconfigured.person("viewer");
  expect(await newBrowser(misconfigured).signOn(email)).toMatchObject({ error: "invalid_code", id: undefined });
  await expect.poll(misconfigured.output).toContain("invalid_client");
  expect(misconfigured.output()).not.toContain("outdated");
});

test("after an admin corrects an address, only the provider's account with the new one gets in", async () => {
  const { id, email } = await server.person("lead");
  const stranger = newBrowser();
  expect((await stranger.signOn(email)).id).toBe(id);
  await server.ok("PATCH", `/users/${id}`, { body: { name: "Only the name" } });
  expect((await stranger.me()).id).toBe(id);

  await server.ok("PATCH", `/users/${id}`, { body: { email: "the-right-one@example.com" } });
  expect((await stranger.me()).id).toBeUndefined();
  expect((await newBrowser().signOn(email)).id).toBeUndefined();
  expect((await newBrowser().signOn("the-right-one@example.com")).id).toBe(id);
});

test("the last admin, who has no password, keeps their address", async () => {
  const { items } = await server.ok("GET", "/users");
  const { id, email } = await server.person("admin");
  await newBrowser().signOn(email);
  for (const other of items.filter(({ role }) => role === "admin")) await server.ok("DELETE", `/users/${other.id}`);
  const { status, json } = await server.api("PATCH", `/users/${id}`, { body: { email: "typo@example.com" } });
  expect([status, json.statement.code]).toEqual([409, "errors.access.lastAdminSignOn"]);
});
