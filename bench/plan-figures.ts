import { join } from "node:path";
import type { PlanPreview } from "@/lib/protocol/plans";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { startServer, withServer, type Admin } from "./install";
import { median } from "./load";
import type { Settings } from "./settings";
import { ms, row, verdict } from "./sheet";

export const PLANS_METHOD =
  "Previews plans of 1,000 steps on a real server, nine times each. Then it starts each, reads it, and cancels it.";

const GOAL_MS = 1000;
const TIMES = 9;

const dayBefore = (days: number): string => new Date(Date.now() - days * DAY).toISOString().slice(0, 10);

const CHAIN = { orders: [], rates: ["orders"], load: ["orders", "rates"], sales: ["load"], stock: ["load"] };
const CASES: Record<string, { jobs: Record<string, string[]>; redo: boolean }> = {
  "missed days of one job": { jobs: { export: [] }, redo: false },
  "missed days of a chain of five": { jobs: CHAIN, redo: false },
  "a redo of a chain of five": { jobs: CHAIN, redo: true },
};

async function timed<Answer>(request: () => Promise<Response>): Promise<[ms: number, answer: Answer]> {
  const began = performance.now();
  const answer = (await (await request()).json()) as Answer;
  return [performance.now() - began, answer];
}

async function measureCase({ call }: Admin, label: string, prefix: string, steps: number): Promise<void> {
  const { jobs, redo } = CASES[label] ?? { jobs: {}, redo: false };
  const names = Object.keys(jobs).map((name) => prefix + name);
  const days = Array.from({ length: steps / names.length }, (_, at) => dayBefore(at + 1)).reverse();
  for (const [name, needs] of Object.entries(jobs)) {
    const job = prefix + name;
    const schedule = {
      schedule: { cron: "0 0 * * *", timeZone: "UTC" },
      period: { unit: "day" },
      since: `${days[0]}T00:00:00Z`,
    };
    await call("PUT", `/jobs/${job}`, {
      ...schedule,
      needs: needs.map((need) => prefix + need),
      resume: { via: "agent" },
    });
    if (redo)
      await call(
        "POST",
        "/records",
        days.map((period) => ({ job, period, runId: "first", status: "succeeded" })),
      );
  }

  const request = { job: names[0] ?? "", from: days[0] ?? "", to: days.at(-1) ?? "" };
  const query = new URLSearchParams({ ...request, downstream: "true", redo: String(redo) });
  const previews: [number, PlanPreview][] = [];
  for (let time = 0; time < TIMES; time++) previews.push(await timed(() => call("GET", `/plans/preview?${query}`)));
  const times = previews.map(([time]) => time);
  const preview = previews[0]?.[1];
  if (preview?.steps.filter(({ action }) => action === "run").length !== steps)
    throw new Error(`${label} has other steps.`);
  const slowest = Math.max(...times);
  row(
    `preview: ${label}`,
    `median ${ms(median(times))}`,
    `slowest ${ms(slowest)}`,
    verdict("under 1 s", slowest < GOAL_MS),
  );

  const confirmed = preview.checklist.map(({ item }) => item);
  const body = { ...request, downstream: true, redo, revision: preview.revision, confirmed, reason: "Benchmark" };
  const [started, { id }] = await timed<{ id: string }>(() => call("POST", "/plans", body));
  const [read] = await timed(() => call("GET", `/plans/${id}`));
  const [cancelled] = await timed(() => call("POST", `/plans/${id}/cancel`, {}));
  row("  start, read and cancel it", [started, read, cancelled].map(ms).join(", "));
}

export function measurePlans({ scratch, short }: Settings): Promise<void> {
  return withServer(startServer(join(scratch, "plans"), process.env.BENCH_DATABASE_URL), async (server) => {
    for (const [at, label] of Object.keys(CASES).entries())
      await measureCase(server, label, `plan-${at}-`, short ? 50 : 1000);
  });
}
