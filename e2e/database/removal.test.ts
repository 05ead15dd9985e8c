import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ON_POSTGRESQL } from "../support/database";
import { type TestServer, startServer } from "../support/server";
import { beside, joinedPerson } from "../support/sessions";
import { newJob, useServer } from "../support/stops";

const server = useServer();
let other: TestServer | undefined;
beforeAll(async () => void (other = ON_POSTGRESQL ? await startServer({ env: beside(server) }) : undefined));
afterAll(() => other?.stop());

describe.each(ON_POSTGRESQL ? ["this server", "another server"] : ["this server"])("a change made on %s", (where) => {
  const remove = (path: string) =>
    (where === "this server" ? server : other!).ok("DELETE", path, { token: server.adminToken });

  test("ends a long poll that waits with the revoked token", async () => {
    const { key, jobPath } = await newJob(server);
    const { id, token } = await server.ok("POST", "/tokens", { body: { name: "Host", kind: "job" } });
    const waiting = server.api("POST", "/orders/wait", { token, body: { agent: "waiting host", jobs: [key.job] } });
    await expect.poll(async () => JSON.stringify(await server.ok("GET", jobPath))).toContain("waiting host");
    await remove(`/tokens/${id}`);
    expect((await waiting).status).toBe(401);
  });

  test("ends the event streams of the removed person, by session and by token", async () => {
    const { id, cookie, token } = await joinedPerson(server, "viewer");
    const ways: Record<string, string>[] = [{ cookie }, { authorization: `Bearer ${token}` }];
    const open = () => Promise.all(ways.map((headers) => fetch(`${server.url}/api/v1/events`, { headers })));
    const streams = await open();
    await remove(`/users/${id}`);
    // Reading to the end returns only once the server has ended the stream.
    for (const stream of streams) expect(await stream.text()).toContain("event: tick");
    expect((await open()).map(({ status }) => status)).toEqual([401, 401]);
  });
});
