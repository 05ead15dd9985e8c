import { describe, expect, test } from "vitest";
import { limitPassword } from "@/lib/platform/access/sign-in-limits";
import { ON_POSTGRESQL } from "../support/database";
import { useDatabase } from "../support/in-process";
import { startServer } from "../support/server";
import { PASSWORD, acceptLink, beside, joinedPerson } from "../support/sessions";
import { useServer } from "../support/stops";

describe("the counts", () => {
  useDatabase();
  const start = Date.now();
  const attempt = (email: string, address: string, right: boolean, minute = 0) =>
    limitPassword({ email, address }, new Date(start + minute * 60_000), async () => {
      if (!right) throw new Error("wrong");
      return "in";
    }).catch((error) => error.retryAfterSeconds ?? error.message);
  const times = <Result>(count: number, each: (n: number) => Promise<Result>) =>
    Promise.all(Array.from({ length: count }, (_, n) => each(n)));

  test("of guesses sent at once only ten are tried, and waiting ends the refusal", async () => {
    const outcomes = await times(25, () => attempt("a", "here", false));
    expect(outcomes.filter((outcome) => outcome === "wrong")).toHaveLength(10);
    expect([await attempt("a", "here", true, 14), await attempt("a", "here", true, 15)]).toEqual([60, "in"]);
  });

  test("guesses from many addresses close an account to new addresses only", async () => {
    await attempt("b", "home", true);
    await times(30, (n) => attempt("b", `stranger ${n}`, false));
    const outcomes = [
      await attempt("b", "new", true),
      await attempt("b", "home", true),
      await attempt("b", "new", true),
    ];
    expect(outcomes).toEqual([900, "in", 900]);
  });

  test("guesses at many accounts close an address, but not to those who have signed in from it", async () => {
    await attempt("c", "office", true);
    await times(50, (n) => attempt(`guess ${n}`, "office", false));
    expect([await attempt("c", "office", true), await attempt("d", "office", true)]).toEqual(["in", 900]);
  });

  test("signing in is never counted against anyone", async () => {
    for (let n = 0; n < 55; n += 1) expect(await attempt(`person ${n}`, "busy office", true)).toBe("in");
  });
});

describe("behind a proxy", () => {
  const env = { RESUMEGATE_TRUSTED_PROXIES: "127.0.0.1" };
  const server = useServer({ env });
  const from = (address: string) => ({ "x-forwarded-for": address });
  const signIn = (email: string, password: string, address: string, at = server) =>
    at.api("POST", "/session", { token: null, headers: from(address), body: { email, password } });

  test("a guesser gets 429 on every server and after a restart, while the person still gets in", async () => {
    const { id, email } = await joinedPerson(server, "responder");
    const other = ON_POSTGRESQL ? await startServer({ env: { ...env, ...beside(server) } }) : undefined;
    try {
      for (let n = 0; n < 10; n += 1)
        expect((await signIn(email, "a guess", `198.51.100.${n}, 203.0.113.9`, n % 2 ? other : server)).status).toBe(
          401,
        );
    } finally {
      await other?.stop();
    }
    await server.restart();
    const refused = await signIn(email, PASSWORD, "203.0.113.9");
    expect([refused.status, refused.json.code, refused.headers.getSetCookie()]).toEqual([429, "too_many", []]);
    expect(Number(refused.headers.get("retry-after"))).toSatisfy((seconds: number) => seconds > 600 && seconds <= 900);
    expect((await signIn(email, PASSWORD, "203.0.113.10")).status).toBe(200);

    const { inviteUrl } = await server.ok("POST", `/users/${id}/invitation`);
    expect((await acceptLink(server, inviteUrl, from("203.0.113.9"))).status).toBe(200);
    expect((await signIn(email, PASSWORD, "203.0.113.9")).status).toBe(200);
  });

  test("links are limited by address, and a refusal does not use a link up", async () => {
    const { inviteUrl } = await server.person("viewer");
    const status = async (link: string, address: string) => (await acceptLink(server, link, from(address))).status;
    for (let n = 0; n < 20; n += 1) expect(await status(inviteUrl + n, "192.0.2.1")).toBe(404);
    expect([await status(inviteUrl, "192.0.2.1"), await status(inviteUrl, "192.0.2.2")]).toEqual([429, 200]);
  });
});
