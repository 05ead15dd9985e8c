import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { NoticeView } from "@/lib/protocol/channels";
import type { Page } from "@/lib/protocol/periods";
import { startServer, type Admin } from "./install";
import { forEachIndex, median } from "./load";
import type { Settings } from "./settings";
import { row, verdict, whole } from "./sheet";

const GOAL_MS = 2000;
const POLL_MS = 25;
const MINUTE_MS = 60_000;

/** Each job's grace, in seconds after one shared slot. Graces that are equal make a burst. */
const CASES = {
  "one at a time, 15 jobs": Array.from({ length: 15 }, (_, index) => 5 + index),
  "100 at once": Array<number>(100).fill(23),
  "1,000 at once": Array<number>(1000).fill(30),
};
const GRACES = Object.values(CASES).flat();

const nameOf = (index: number): string => `alert-bench-${index}`;

function defineJobs({ call }: Admin, count: number, definitionOf: (index: number) => object): Promise<void> {
  return forEachIndex(count, async (index) =>
    (await call("PUT", `/jobs/${nameOf(index)}`, definitionOf(index))).text(),
  );
}

/** When each job's alert could first be read from the outbox: from outside, so only once it is committed. */
async function watchOutbox({ call }: Admin, giveUpAt: number): Promise<Map<string, number>> {
  const list = async (query: string): Promise<Page<NoticeView>> =>
    (await call("GET", `/outbox?${query}`)).json() as Promise<Page<NoticeView>>;
  const looks: { at: number; newest: number }[] = [];
  while ((looks.at(-1)?.newest ?? 0) < GRACES.length && Date.now() < giveUpAt) {
    const { items } = await list("limit=1");
    looks.push({ at: Date.now(), newest: items[0]?.id ?? 0 });
    await setTimeout(POLL_MS);
  }
  const seen = new Map<string, number>();
  for (let cursor: string | null = ""; cursor !== null;) {
    const page = await list(`limit=1000&cursor=${cursor}`);
    for (const { id, job } of page.items) seen.set(job, looks.find(({ newest }) => newest >= id)?.at ?? Infinity);
    cursor = page.nextCursor;
  }
  return seen;
}

/** From a missed start's deadline to its alert in the outbox, on a real server that is also sending to a channel. */
export async function measureAlerts({ scratch, short }: Settings): Promise<void> {
  const jobs = short ? GRACES.length : 10_000;
  const receiver = createServer((request, response) => request.resume().on("end", () => response.end()));
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  // An empty database of its own, because these jobs would change the other figures.
  const databaseUrl = process.env.BENCH_ALERTS_DATABASE_URL;
  const server = await startServer(join(scratch, "alerts"), databaseUrl);
  try {
    const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
    await server.call("POST", "/channels", {
      name: "Benchmark",
      kind: "webhook",
      settings: { url },
      rules: { summaryAt: null },
    });
    const daily = (at: Date): object => ({ cron: `${at.getUTCMinutes()} ${at.getUTCHours()} * * *`, timeZone: "UTC" });
    const began = Date.now();
    await defineJobs(server, jobs, () => ({ schedule: daily(new Date(began + 720 * MINUTE_MS)) }));

    // Twice the time that moving these jobs to the slot should take.
    const needed = (2 * (Date.now() - began) * GRACES.length) / jobs;
    const slot = Math.ceil((Date.now() + needed) / MINUTE_MS) * MINUTE_MS;
    await defineJobs(server, GRACES.length, (index) => ({
      schedule: daily(new Date(slot)),
      graceSeconds: GRACES[index],
    }));
    if (Date.now() > slot) throw new Error("The slot passed before the jobs were defined. Try on a quieter machine.");
    await setTimeout(slot - Date.now());
    const seen = await watchOutbox(server, slot + 2 * MINUTE_MS);

    row(`deadline to outbox, ${whole(jobs)} jobs, ${databaseUrl ? "PostgreSQL" : "SQLite"}`, "");
    let index = 0;
    for (const [name, graces] of Object.entries(CASES)) {
      const delays = graces.map((grace) => (seen.get(nameOf(index++)) ?? Infinity) - (slot + grace * 1000));
      const worst = Math.max(...delays);
      row(
        `  ${name}`,
        `median ${whole(median(delays))}, worst ${whole(worst)} ms`,
        "",
        verdict(`at most ${whole(GOAL_MS)} ms`, worst <= GOAL_MS),
      );
    }
  } finally {
    await server.stop();
    receiver.close();
  }
}
