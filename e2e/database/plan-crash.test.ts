import { expect, onTestFinished, test } from "vitest";
import { openSite, type PlanSite } from "../plan-crash/plan-site";
import { DAYS, playPlans } from "../plan-crash/play-plans";

const SEEDS = Array.from({ length: Number(process.env.PLAN_SEEDS ?? 1) }, (_, at) => String(at + 1));
const [GRAPHS, MOST_KILLS] = process.env.PLAN_SEEDS ? [3, 20] : [2, 6];

/** Whether a plan ordered this run, after answers that cover the gate, at the facts that the order rested on. */
async function hadItsGate({ servers: [server] }: PlanSite, job: string, period: string, runId: string) {
  const { items } = await server!.ok("GET", "/audit", { query: { job, period, limit: 1000 } });
  const entries = (items as any[]).toReversed();
  const orderId = entries.find(({ action, detail }) => action === "order.started" && detail.runId === runId)?.detail
    .orderId;
  const ordered = entries.findIndex(({ action, detail }) => action === "resume.ordered" && detail.orderId === orderId);
  const since = entries.slice(0, ordered).findLastIndex(({ action }) => action === "resume.ordered");
  const given = entries.slice(since + 1, ordered).filter(({ action }) => action === "answer.given");
  const answers = Object.fromEntries(given.map(({ detail }) => [detail.item, detail.answer]));
  return !!entries[ordered]?.detail.planId && answers.not_running === "yes" && answers["done:run"] === "no";
}

test.for(SEEDS)(
  "plans recover random graphs while servers and agents are killed: seed %s",
  { timeout: 400_000 },
  async (seed) => {
    const site = await openSite();
    onTestFinished(site.close);
    const { jobs, recoveryFrom, ...played } = await playPlans(site, seed, GRAPHS, MOST_KILLS);
    const lines = site.lines();
    const wrote = (job: string, period: string, among = lines) =>
      among.filter((line) => line.what === "wrote" && line.job === job && line.period === period).length;

    const faults: string[] = [];
    for (const { name } of jobs)
      for (const period of DAYS)
        if (wrote(name, period) !== 1) faults.push(`${name} ${period} was written ${wrote(name, period)} times`);
    for (const [at, { what, job, period, runId }] of lines.entries()) {
      if (what !== "began") continue;
      const before = lines.slice(0, at);
      const { needs } = jobs.find(({ name }) => name === job)!;
      if (needs.some((need) => wrote(need, period, before) === 0))
        faults.push(`${job} ${period} ran before what it needs`);
      if (before.some((line) => line.runId === runId)) faults.push(`${job} ${period} ran twice as ${runId}`);
      const [last] = before.filter((line) => line.job === job && line.what === "began").slice(-1);
      if (last && lines.slice(at).some((line) => line.runId === last.runId)) faults.push(`${job} ran twice at once`);
      if (at >= recoveryFrom && !(await hadItsGate(site, job, period, runId)))
        faults.push(`${job} ${period} ran without its gate`);
    }
    expect(faults).toEqual([]);

    const runs = lines.slice(recoveryFrom).filter(({ what }) => what === "began").length;
    const figures = { servers: site.servers.length, periods: jobs.length * DAYS.length, runs, ...played };
    expect(Object.values(figures)).not.toContain(0);
    if (process.env.PLAN_SEEDS) process.stdout.write(`Seed ${seed}: ${JSON.stringify(figures)}\n`);
  },
);
