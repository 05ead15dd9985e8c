import { expect, test } from "vitest";
import { PASSWORD, acceptLink, cookieFrom, joinedPerson } from "../support/sessions";
import { useServer } from "../support/stops";

const server = useServer();
// It looks like a secret, and must be stored as it was typed all the same.
const NEW_PASSWORD = "password=a new and longer one";

const as = (cookie: string) => ({ token: null, headers: { cookie, origin: server.url } });
const signIn = (email: string, password = PASSWORD) =>
  server.api("POST", "/session", { token: null, body: { email, password } });
const isSignedIn = async (cookie: string) => (await server.api("GET", "/me", as(cookie))).status === 200;
const change = (cookie: string, currentPassword: string, newPassword = NEW_PASSWORD) =>
  server.api("POST", "/me/password", { ...as(cookie), body: { currentPassword, newPassword } });
const correct = (id: string, body: object) => server.api("PATCH", `/users/${id}`, { body });
const newLink = async (id: string) => (await server.ok("POST", `/users/${id}/invitation`, { body: {} })).inviteUrl;
const entries = async (query: Record<string, string>) => (await server.ok("GET", "/audit", { query })).items;

test("a new password ends the person's other sessions and open links, and nobody else's", async () => {
  const [person, other] = [await joinedPerson(server, "viewer"), await joinedPerson(server, "viewer")];
  const elsewhere = cookieFrom(await signIn(person.email));
  const link = await newLink(person.id);

  expect((await change(person.cookie, PASSWORD)).status).toBe(200);

  expect(await Promise.all([person.cookie, elsewhere, other.cookie].map(isSignedIn))).toEqual([true, false, true]);
  expect((await signIn(person.email)).status).toBe(401);
  expect((await signIn(person.email, NEW_PASSWORD)).status).toBe(200);
  expect((await acceptLink(server, link)).status).toBe(404);
  expect((await server.api("GET", "/me", { token: person.token })).status).toBe(200);
  const [entry] = await entries({ actor: person.id });
  expect([entry.action, entry.detail]).toEqual(["user.password_changed", {}]);
});

test("a wrong, short or unchanged password is refused at its field, and changes nothing", async () => {
  const { email, cookie } = await joinedPerson(server, "viewer");
  for (const [current, next, path, code] of [
    ["not my password", NEW_PASSWORD, "currentPassword", "errors.access.wrongPassword"],
    [PASSWORD, "short", "newPassword", "errors.invalid.tooShort"],
    [PASSWORD, PASSWORD, "newPassword", "errors.access.samePassword"],
  ] as const) {
    const { status, json } = await change(cookie, current, next);
    expect([status, json.errors]).toMatchObject([400, [{ path, statement: { code } }]]);
  }
  expect((await signIn(email)).status).toBe(200);
});

test("of two changes at once, only one is made", async () => {
  const { email, cookie } = await joinedPerson(server, "viewer");
  const wanted = ["the first new password", "the second new password"];
  const statuses = (await Promise.all(wanted.map((next) => change(cookie, PASSWORD, next)))).map(
    ({ status }) => status,
  );
  expect(statuses.toSorted()).toEqual([200, 400]);
  expect((await signIn(email, wanted[statuses.indexOf(200)])).status).toBe(200);
});

test("wrong passwords count towards the limit of sign-in", async () => {
  const { email, cookie } = await joinedPerson(server, "viewer");
  for (let tries = 0; tries < 10; tries++) expect((await change(cookie, "not my password")).status).toBe(400);
  const refused = await change(cookie, PASSWORD);
  expect([refused.status, Number(refused.headers.get("retry-after")) > 0]).toEqual([429, true]);
  expect((await signIn(email)).status).toBe(429);
});

test("an account with no password cannot give itself one", async () => {
  const body = { currentPassword: "", newPassword: NEW_PASSWORD };
  for (const token of [(await server.person("viewer")).token, server.adminToken])
    expect((await server.api("POST", "/me/password", { token, body })).status).toBe(409);
});

test("a corrected name is used from then on, and the history keeps the old one", async () => {
  const { id, token, inviteUrl } = await server.person("responder", "Tanka");
  await server.ok("PUT", "/jobs/before", { token, body: {} });
  expect((await correct(id, { name: "Tanaka" })).status).toBe(200);
  await server.ok("PUT", "/jobs/after", { token, body: {} });

  const names = (await entries({ actor: id })).map(({ job, actor }) => `${job} ${actor.name}`);
  expect([...new Set(names)]).toEqual(["after Tanaka", "before Tanka"]);
  const [entry] = await entries({ action: "user.corrected" });
  expect(entry.detail).toEqual({ userId: id, name: "Tanaka", formerName: "Tanka" });
  expect((await acceptLink(server, inviteUrl)).status).toBe(200);
});

test("a corrected address signs in with the same password, and ends the links made for the old one", async () => {
  const { id, email, cookie } = await joinedPerson(server, "lead");
  const link = await newLink(id);
  expect((await correct(id, { email: " Right@Example.com " })).status).toBe(200);

  expect([(await signIn(email)).status, (await signIn("right@example.com")).status]).toEqual([401, 200]);
  expect((await acceptLink(server, link)).status).toBe(404);
  expect(await server.ok("GET", "/me", as(cookie))).toMatchObject({ id, role: "lead" });
  const [entry] = await entries({ action: "user.corrected" });
  expect(entry.detail).toMatchObject({ email: "right@example.com", formerEmail: email });
});

test("another person's address is refused, also after their removal, and the name sent with it is not stored", async () => {
  const [person, other] = [await server.person("viewer", "Kept name"), await server.person("viewer")];
  const refusal = async () => (await correct(person.id, { name: "Lost name", email: other.email })).json;
  expect(await refusal()).toMatchObject({ status: 409, statement: { code: "errors.access.emailTaken" } });
  await server.ok("DELETE", `/users/${other.id}`);
  expect(await refusal()).toMatchObject({ status: 409, statement: { code: "errors.access.emailOfRemoved" } });
  expect((await server.ok("GET", "/me", { token: person.token })).name).toBe("Kept name");
  expect((await correct(person.id, { nmae: "A typo" })).status).toBe(400);
});
