import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { makeJobToken, withServer, type Admin } from "./install";
import { percentile } from "./load";
import type { Settings } from "./settings";
import { row, verdict, whole } from "./sheet";
import { FULL_SIZES, SHORT_SIZES, startLargeInstall, stallCases, type StallCase } from "./stall-cases";

export const STALLS_METHOD = `Does each large thing once, on a server with a job of 525,600 periods, two of 10,000 stops and 1,000 others.
Meanwhile another caller keeps sending a durable record and a read. Their longest waits are shown, with the peak memory.`;

const GOAL = { waitMs: 100, megabytes: 500, idleMegabytes: 300 };

/** Does it again and again until the work ends, and gives each result. */
async function during(work: Promise<unknown>, pauseMs: number, probe: () => Promise<number>): Promise<number[]> {
  const results: number[] = [];
  const ended = work.then(() => true);
  do results.push(await probe());
  while (!(await Promise.race([ended, setTimeout(pauseMs, false)])));
  return results;
}

function timerOf({ url }: Admin, token: string): (path: string, body?: object) => Promise<number> {
  return async (path, body) => {
    const began = performance.now();
    const request = { method: body ? "POST" : "GET", headers: { authorization: `Bearer ${token}` } };
    const reply = await fetch(`${url}/api/v1${path}`, { ...request, body: JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${path}: ${text}`);
    return performance.now() - began;
  };
}

export async function measureStalls({ scratch, short }: Settings): Promise<void> {
  const sizes = short ? SHORT_SIZES : FULL_SIZES;
  const place = { dataDir: join(scratch, "stalls"), databaseUrl: process.env.BENCH_DATABASE_URL };
  await withServer(startLargeInstall(place, sizes), async (server) => {
    const timed = timerOf(server, await makeJobToken(server));
    let sent = 0;
    const record = (): Promise<number> =>
      timed("/records", { job: "bystander", period: `${++sent}`, runId: "1", status: "succeeded" });
    const read = (): Promise<number> => timed("/jobs/bystander/current-period");
    for (let round = 0; round < 20; round++) await record().then(read);
    const idle = await server.megabytes();
    row("memory before it all", `${whole(idle)} MB`, "", verdict("under 300 MB", idle < GOAL.idleMegabytes));

    const worst = { waitMs: 0, megabytes: 0 };
    async function measure({ name, prepare }: StallCase): Promise<void> {
      const act = await prepare();
      const began = performance.now();
      const work = act().then(() => (performance.now() - began) / 1000);
      const [seconds, records, reads, memory] = await Promise.all([
        work,
        during(work, 10, record),
        during(work, 10, read),
        during(work, 500, () => server.megabytes()),
      ]);
      const [recordMs, readMs, megabytes] = [percentile(records, 100), percentile(reads, 100), percentile(memory, 100)];
      worst.waitMs = Math.max(worst.waitMs, recordMs, readMs);
      worst.megabytes = Math.max(worst.megabytes, megabytes);
      const took = `${seconds.toFixed(1)} s, ${whole(megabytes)} MB`;
      const goal = verdict("100 ms", Math.max(recordMs, readMs) <= GOAL.waitMs);
      row(name, `record ${whole(recordMs)}, read ${whole(readMs)} ms`, took, goal);
    }
    for (const each of stallCases(server, place, sizes)) await measure(each);
    row("the longest wait", `${whole(worst.waitMs)} ms`, "", verdict("100 ms", worst.waitMs <= GOAL.waitMs));
    row("peak memory", `${whole(worst.megabytes)} MB`, "", verdict("under 500 MB", worst.megabytes < GOAL.megabytes));
  });
}
