import { pulse } from "../freshness";
import { inWorkingOrder, isLine, withDownstream } from "../stage-graph";
import { STAGE_KINDS, type Stage, isWriting, names } from "../stages";
import type { Answer } from "../types";
import { Dice } from "./histories/dice";
import { History, type Installed, type JobPlan, SHAPES, type Shape, type Site } from "./histories/history";
import { drawMishap } from "./histories/mishaps";
import { DAY, playDays } from "./histories/play-days";
import type { Tally } from "./histories/tally";
import { SimulatedHost } from "./simulated-host";
import { SimulatedLine } from "./simulated-line";
import { simulateReporter } from "./simulated-reporter";
import { SimulatedServer } from "./simulated-server";
import { STYLES, StageReports, type Style } from "./stage-reports";

const ON_CALL = { id: "on-call", name: "On call" };

/** Any one to six stages, of which at least one writes. */
function drawStages(dice: Dice): Stage[] {
  const stages = Array.from({ length: 1 + dice.below(6) }, (_, index): Stage => {
    const stage = { name: `s${index}`, kind: dice.pick(STAGE_KINDS) };
    return isWriting(stage) && dice.oneIn(4) ? { ...stage, repeatSafe: "same_result" } : stage;
  });
  return stages.some(isWriting) ? stages : drawStages(dice);
}

/** Two to eight stages, each of which needs any of those that were drawn before it. They are listed in any order. */
function drawGraph(dice: Dice): Stage[] {
  const drawn = [...drawStages(dice), ...drawStages(dice)].slice(0, 8);
  const stages = drawn.map((stage, index) => ({
    ...stage,
    name: `s${index}`,
    needs: Array.from({ length: index }, (_, at) => `s${at}`).filter(() => dice.below(index + 1) < 2),
  }));
  return dice.oneIn(2) ? stages : drawn.flatMap(() => stages.splice(dice.below(stages.length), 1));
}

interface Plan extends JobPlan {
  /** For a job that posts its own records. */
  style: Style;
  /** Its system can only run again what has not succeeded in its last attempt, or else from one fixed stage. */
  hasOffers: boolean;
}

function drawPlan(name: string, dice: Dice, isGraph: boolean): Plan {
  const shape = dice.pick<Shape>(isGraph ? ["staged", "reporting", "reporting"] : (Object.keys(SHAPES) as Shape[]));
  const hasStages = ["staged", "marked", "reporting"].includes(shape);
  const stages: Stage[] = isGraph ? drawGraph(dice) : hasStages ? drawStages(dice) : [{ name: "run", kind: "save" }];
  const style =
    shape === "reporting" ? dice.pick([...STYLES, "all states"] as const) : isLine(stages) ? "lastStage" : "all states";
  const some = (among: Stage[], oneIn: number): string[] =>
    names(among.filter(() => style !== "lastStage" && dice.oneIn(oneIn)));
  const alwaysRun = [inWorkingOrder(stages)[0], stages.find(isWriting)];
  return {
    name: `${shape}-${name}`,
    shape,
    stages,
    style,
    hasOffers: shape === "reporting" && style === "all states" && dice.oneIn(3),
    leftOut: some(
      stages.filter((stage) => !alwaysRun.includes(stage)),
      10,
    ),
    cleanUps: shape === "reporting" && style !== "changes" ? some(stages, 5) : [],
    mailings: names(stages.filter((stage) => isWriting(stage) && !stage.repeatSafe && dice.oneIn(4))),
    hosts: SHAPES[shape].periods === "daily" && dice.oneIn(3) ? 2 : 1,
    via: "agent",
    overlap: dice.oneIn(shape === "files" ? 2 : 4) ? "hold" : "allow",
  };
}

/** One job with a server and hosts of its own. */
function install(history: History, plan: Plan): Installed & Site {
  const { dice } = history;
  const lastAttempts = new Map<string, { runId: string; reports: StageReports }>();
  const server = new SimulatedServer(plan);
  const hosts = Array.from({ length: plan.hosts }, (_, number) => new SimulatedHost(history, server, number));
  const workOfRun = new Map<string, string>();
  let trueTime = 0;
  let isReporting = false;

  function newRun(work: string): string {
    // Everything takes a moment, so that no two runs begin at once.
    server.now += 100;
    const runId = `run-${String(workOfRun.size).padStart(3, "0")}`;
    workOfRun.set(runId, work);
    return runId;
  }

  async function report(period: string, run: Omit<Parameters<typeof simulateReporter>[2], "reports">): Promise<void> {
    const reports = new StageReports(plan.style);
    const wasReporting = isReporting;
    isReporting = true;
    await simulateReporter(history, server.period(period), { ...run, reports }, trueTime + workOfRun.size * 100);
    isReporting = wasReporting;
    lastAttempts.set(period, { runId: run.runId, reports });
  }

  /** What a rerun of the failed stages would run, in the job's own system. */
  function rerunOf(period: string): string[] {
    const { reports } = lastAttempts.get(period) ?? {};
    const left = names(plan.stages).filter((name) => reports?.is(name, "succeeded", "reused", "not_needed") === false);
    return withDownstream(plan.stages, left);
  }

  const fromAnyStage = (): string[] => withDownstream(plan.stages, [dice.pick(plan.stages).name]);
  const otherOffer = fromAnyStage();

  /** Someone presses that system's own button, and asks nobody. They may pick a stage, and call all else reused. */
  async function rerunOutside(period: string): Promise<void> {
    while (plan.style === "all states" && mayAskNobody(period) && dice.oneIn(3)) {
      const run = dice.oneIn(2) ? fromAnyStage() : rerunOf(period);
      if (run.length === 0) return;
      history.tally.events.add("reruns made outside");
      history.trace?.(`rerun outside of ${period}: ${run.join(" ")}`);
      const runId = newRun(period);
      const { inCommand } = drawMishap(dice, plan.stages);
      server.period(period).record({ status: "running" }, runId);
      await report(period, { runId, run, writer: "outsider", inCommand, another: async () => undefined });
    }
  }

  // After a restore, nobody could tell such a run's success from that of a run which has been forgotten.
  const mayAskNobody = (period: string): boolean =>
    server.isUp && !isReporting && !server.periods.get(period)?.facts.acts.some(({ kind }) => kind === "restore");

  function decisionOf(period: string) {
    const ledger = server.period(period);
    const { dueAt } = ledger.facts;
    const saved = (name: string) => server.judge(name).runs.some((run) => run.finished.length > 0);
    Object.assign(ledger.facts, {
      laterPeriodSaved: [...server.periods.keys()].some((name) => name > period && saved(name)),
      mayWorkOnAnotherDay:
        SHAPES[plan.shape].wrapped && plan.shape !== "period" && dueAt !== null && server.now >= dueAt + DAY,
    });
    const { runId = null } = lastAttempts.get(period) ?? {};
    if (plan.hasOffers)
      ledger.facts.offers = [{ runId: null }, { runId, run: rerunOf(period) }, { runId, run: otherOffer }];
    return ledger.decision;
  }

  return {
    async setClock(time, serverAhead = 0) {
      trueTime = time;
      server.setClock(time + serverAhead);
    },
    async killServer() {
      server.isUp = false;
      history.struck("server killed");
    },
    startServer: async () => void (server.isUp = true),
    backUp: async () => server.backUp(),
    restore: async () => server.restore(),
    flushJournals: async () => hosts.forEach((host) => host.flush()),
    releaseOrphans: async () => hosts.flatMap((host) => host.orphans.splice(0)).forEach((goOn) => goOn()),

    async start(start, mishap, another) {
      const runId = newRun(start.work);
      if (plan.shape !== "reporting") return hosts[start.host]!.start(runId, start, mishap, another);
      const run = { runId, inCommand: mishap.inCommand, another };
      if (mayAskNobody(start.work) && dice.oneIn(8)) {
        history.tally.events.add("runs that asked nobody");
        server.period(start.work).record({ status: "running" }, runId);
        return report(start.work, { ...run, writer: "outsider" });
      }
      const request = { runId, host: start.host, hostTime: start.clock, deadRuns: [] };
      const lease = new SimulatedLine(history, server, mishap.onLine).ask(() => server.takeLease(request))?.answer;
      if (lease && !lease.refusal) await report(lease.period, { ...run, writer: "start" });
      await rerunOutside(start.work);
    },
    async carryOut(period, _, host, mishap, another) {
      const runId = newRun(period);
      const order = server.liveOrder(period);
      if (!order || server.heldByOtherPeriod(period)) return;
      if (plan.shape !== "reporting") return hosts[host]!.carryOut(runId, period, order, trueTime, mishap, another);
      const ledger = server.period(period).claim();
      if (dice.oneIn(8)) return history.struck("claimant never heard of again");
      ledger.start(runId);
      await report(period, {
        runId,
        orderId: order.id,
        run: order.run,
        writer: "resume",
        inCommand: mishap.inCommand,
        another,
      });
      await rerunOutside(period);
    },
    confirm: async () => void (server.overlap = plan.overlap),
    periods: async () =>
      [...server.periods.keys()].sort().map((period) => ({
        ...server.judge(period).verdict,
        period,
        work: plan.shape === "files" ? workOfRun.get(period.replace(/-refused$/, "")) : undefined,
      })),
    // Every stop has an alert. That one is really raised is for the test with a real server.
    isAlerted: async () => true,
    async read(period) {
      const { verdict, checklist, gate } = decisionOf(period);
      const { version, orders } = server.period(period).facts;
      return {
        ...verdict,
        version,
        checklist: checklist.items,
        gate,
        repeatStages: checklist.repeatStages,
        orders: orders.map((order) => ({ ...order, endCause: server.declined.has(order) ? "declined" : null })),
      };
    },
    async act(period, { version }, deed) {
      const ledger = server.period(period);
      if (deed.to === "answers")
        ledger.facts.acts.push({
          ...deed,
          kind: "answer",
          pulse: pulse(server.judge(period).runs),
          at: server.now,
          version,
          by: ON_CALL,
        });
      else if (deed.to === "resumes") ledger.order(deed.fromStage);
      else if (deed.to === "closures") ledger.close(deed.as);
      else if (deed.to === "repeats") ledger.act({ kind: "repeat", stage: deed.stage, reason: "" }, "lead");
      else if (deed.to === "disputes") ledger.act({ kind: "dispute", reason: "" });
    },
    isRunning: () => isReporting || hosts.some((host) => host.live.size > 0),
  };
}

export interface Simulation {
  seed: string;
  /** With the seed, it decides the whole history. */
  number: number;
  /** Its stages form a graph, and run side by side. */
  graph?: boolean;
  alwaysAnswers?: Answer;
  trace?(line: string): void;
}

/** Plays one job through a good day and two bad ones, and adds what came of it to the tally. */
export async function simulateHistory(tally: Tally, simulation: Simulation): Promise<void> {
  const { seed, number, graph = false, alwaysAnswers, trace } = simulation;
  const dice = new Dice(`${seed} ${number}`);
  const plan = drawPlan(String(number), dice, graph);
  const history = new History(plan, seed, tally, trace);
  trace?.(JSON.stringify(history.plan));
  const site = install(history, plan);
  history.job = site;
  await playDays({ site, histories: [history], tally, dice, days: 2, forEach: (step) => step(history), alwaysAnswers });
}
