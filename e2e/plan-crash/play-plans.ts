import { setTimeout } from "node:timers/promises";
import { Dice } from "@/lib/rules/decision/testing/histories/dice";
import { until } from "../crash/until";
import { dayBefore, since } from "../support/chain";
import { onCall, type Call } from "../support/example-on-call";
import type { PlanSite, SiteJob } from "./plan-site";

export const DAYS = [3, 2, 1].map(dayBefore);
/** Each job runs once for this period, so that its host knows it. */
export const FIRST_DAY = dayBefore(10);

/** Four to six jobs. Each but the first two needs one or two of those before it. */
function randomGraph(dice: Dice, prefix: string): SiteJob[] {
  const jobs: SiteJob[] = [];
  for (let count = 4 + dice.below(3), at = 0; at < count; at++) {
    const picks = at < 1 + dice.below(2) ? [] : Array.from({ length: 1 + dice.below(2) }, () => dice.pick(jobs).name);
    jobs.push({ name: `${prefix}-${at}`, needs: [...new Set(picks)], host: at < 2 ? at : dice.below(2) });
  }
  return jobs;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Recovers one graph by plans alone. They look at the ledger for a period's own checklist, and say Yes to each shared item. */
async function recover(site: PlanSite, dice: Dice, jobs: SiteJob[], live: Set<string>): Promise<void> {
  const call: Call = (...request) => dice.pick(site.servers).api(...request);
  let planId: string | undefined;

  async function answerOwn({ job, period }: { job: string; period: string }) {
    const own = site.lines().filter((line) => line.job === job && line.period === period);
    const hasEnded = (runId: string) => own.some((line) => line.what === "ended" && line.runId === runId);
    if (own.some(({ what, runId, pid }) => what === "began" && !hasEnded(runId) && isAlive(pid))) return;
    const person = onCall(call, job, period);
    const done = own.some(({ what }) => what === "wrote") ? "yes" : "no";
    await person.post("/answers", { item: "done:run", answer: done });
    const { gate } = await person.answer({ "done:run": done } as any);
    if (gate.action === "close") await person.post("/closures", { as: "done", reason: "It is in the ledger." });
    else if (gate.disagreements.length > 0) await person.post("/probe-requests", {});
  }

  async function confirm(preview: any, path: string) {
    const own = preview.steps.filter(({ action }: any) => action === "needs_checklist");
    for (const step of own) await answerOwn(step);
    if (own.length > 0) return;
    const { job, from, to, downstream, revision } = preview;
    const confirmed = preview.checklist.map(({ item }: any) => item);
    await call("POST", path, { body: { job, from, to, downstream, revision, confirmed, reason: "Recovery." } });
  }

  /** Gives whether all is settled. */
  async function nextMove(): Promise<boolean> {
    // An answer may have been lost, so the plan is looked for, not remembered.
    const plan = (await call("GET", "/plans")).json.items.find(
      ({ job, endedAt }: any) => !endedAt && jobs.some(({ name }) => name === job),
    );
    if (planId) live.delete(planId);
    planId = plan?.id;
    if (plan?.status === "running") {
      live.add(plan.id);
      if (dice.oneIn(60)) await call("POST", `/plans/${plan.id}/stop`, { body: {} });
    } else if (plan && dice.oneIn(8)) await call("POST", `/plans/${plan.id}/cancel`, { body: {} });
    else if (plan) await confirm((await call("GET", `/plans/${plan.id}/preview`)).json, `/plans/${plan.id}/continue`);
    if (plan) return false;

    for (const { name } of jobs) {
      const query = { job: name, from: DAYS[0]!, to: DAYS.at(-1)!, downstream: "true" };
      const { json: preview } = await call("GET", "/plans/preview", { query });
      if (preview.steps.every(({ job, why }: any) => job !== name || why === "done")) continue;
      await confirm(preview, "/plans");
      return false;
    }
    return true;
  }

  let lastFault: unknown;
  await until(
    () => `${jobs[0]!.name}'s graph to be recovered. The last fault was: ${lastFault}`,
    // A server that has just been killed answers nothing.
    () => nextMove().catch((fault) => void (lastFault = fault)),
    200,
  );
}

/** Sets random graphs up with three bad days each, and recovers them while servers and agents are killed. */
export async function playPlans(site: PlanSite, seed: string, graphCount: number, mostKills: number) {
  const dice = new Dice(seed);
  const graphs = Array.from({ length: graphCount }, (_, at) => randomGraph(dice, `g${at}`));
  const [server] = site.servers;
  const late: { job: string; period: string; lastSeenAt: string }[] = [];

  for (const job of graphs.flat()) {
    const stages = [{ name: "run", kind: "save" }];
    const limits = {
      silenceSeconds: 4,
      waitSeconds: 0,
      caps: { resumes: null },
      overlap: dice.pick(["hold", "allow"]),
    };
    const body = { ...since(DAYS.length), ...limits, stages, needs: job.needs, resume: { via: "agent" } };
    await server!.ok("PUT", `/jobs/${job.name}`, { body });
    if ((await site.start(job, FIRST_DAY)) !== 0) throw new Error(`${job.name} did not get through its first day.`);
    for (const period of DAYS) {
      if (job.needs.length === 0 && period !== DAYS[0] && (late.length === 0 || dice.oneIn(4))) {
        site.writeElsewhere(job.name, period);
        late.push({ job: job.name, period, lastSeenAt: new Date().toISOString() });
      } else if (dice.oneIn(6)) site.setTrap(job.name, period, dice.pick(["before", "after"] as const));
    }
  }
  // On the first day the schedulers still worked, and each graph's first job failed. Then they started nothing more.
  for (const jobs of graphs) {
    site.setTrap(jobs[0]!.name, DAYS[0]!, "before");
    for (const job of jobs) await site.start(job, DAYS[0]!);
  }
  const recoveryFrom = site.lines().length;
  [0, 1].forEach(site.startAgent);

  const live = new Set<string>();
  const played = { serverKills: 0, agentKills: 0, lateRecords: 0 };
  let isOver = false;
  async function sendLateRecord() {
    const body = { ...late[played.lateRecords], runId: "elsewhere", status: "succeeded" };
    await dice.pick(site.servers).ok("POST", "/records", { body });
    played.lateRecords += 1;
  }
  async function meddle() {
    while (!isOver) {
      await setTimeout(400 + dice.below(1600));
      if (live.size === 0) continue;
      if (played.lateRecords < late.length && dice.oneIn(2)) await sendLateRecord();
      if (played.serverKills + played.agentKills >= mostKills) continue;
      if (played.serverKills < played.agentKills) {
        await site.killServer(dice.below(site.servers.length));
        played.serverKills += 1;
      } else {
        await site.killAgent(dice.below(2));
        played.agentKills += 1;
      }
    }
  }
  const meddling = meddle();
  await Promise.all(graphs.map((jobs, at) => recover(site, new Dice(`${seed} ${at}`), jobs, live))).finally(() => {
    isOver = true;
    return meddling;
  });
  while (played.lateRecords < late.length) await sendLateRecord();
  return { jobs: graphs.flat(), recoveryFrom, ...played };
}
