import { expect, test } from "vitest";
import { read } from "@/lib/platform/database/database";
import { besideServer } from "../support/retention";
import { useServer } from "../support/stops";

const server = useServer();
const COUNT = 1000;

const report = (job: string, token: string, status: string) =>
  server.ok("POST", "/records", {
    token,
    body: Array.from({ length: COUNT }, (_, at) => ({ job, period: `${at}`, runId: "1", status })),
  });

const stored = () =>
  besideServer(server, async () => ({
    periods: await read().period.count(),
    urgent: await read().period.count({ where: { rank: { lt: 2 } } }),
    backlogs: await read().job.count({ where: { backlog: { not: null } } }),
  }));

test("a server that was killed goes on with a deletion and with a host's change", async () => {
  const token = await server.jobToken();
  await report("retired", token, "succeeded");
  await report("stopped", token, "failed");
  await server.ok("POST", "/jobs/retired/archive", { body: { reason: "Retired." } });
  await Promise.all([
    server.ok("DELETE", "/jobs/retired"),
    server.ok("PUT", "/jobs/stopped", { token, body: { urgent: true } }),
  ]);
  await server.kill();
  expect((await stored()).backlogs).toBeGreaterThan(0);

  await server.restart();
  expect((await server.api("GET", "/jobs/retired")).status).toBe(404);
  await expect.poll(stored).toEqual({ periods: COUNT, urgent: COUNT, backlogs: 0 });
});
