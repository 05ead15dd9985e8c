import { isStopped, type Answer, type Verdict } from "@/lib/rules/decision/types";
import { SHAPES, type Deed, type History } from "./history";
import { drawMishap, type Mishap } from "./mishaps";

export interface Shift {
  /** The work of the day that it is. */
  today: string;
  /** Nothing goes wrong any more, and nobody is away. */
  calm: boolean;
  /** Someone starts the job's usual command once more. */
  startAgain(): Promise<void>;
  /** Answers in place of the person's own look at the destination. */
  alwaysAnswers?: Answer;
}

const MOST_RESUMES_A_SHIFT = 3;
/** It only ends a page that keeps changing. */
const MOST_READINGS = 30;

const isGreen = ({ state, reason }: Verdict) => state === "ok" || (state === "closed" && reason === "done");

/** The job's periods, each with the work that it stands for. It counts those that are green without that work. */
async function review(history: History) {
  const periods = (await history.job.periods()).map((row) => ({ ...row, work: row.work ?? row.period }));
  for (const { period, work, ...verdict } of periods) {
    if (!isGreen(verdict) || history.isDone(work)) continue;
    history.trace?.(`WRONGLY GREEN: ${period}`);
    history.tally.flaws.wronglyGreen.add(`${history.plan.name}, ${work}`);
  }
  return periods;
}

/** The job's periods. It notes the stops that an alert tells of, which are the only ones that anybody looks at. */
export async function followAlerts(history: History) {
  const periods = [];
  for (const row of await review(history)) {
    const isAlerted = isStopped(row.state) && (await history.job.isAlerted(row.period));
    if (isAlerted) history.alerted.add(row.work);
    periods.push({ ...row, isAlerted });
  }
  return periods;
}

/** Plays the person on call. They answer by looking at the destination. */
export async function workShift(history: History, shift: Shift): Promise<void> {
  const { job, dice } = history;
  const isAway = !shift.calm && dice.oneIn(3);
  for (const { period, work, state, isAlerted } of await followAlerts(history)) {
    const isToday = work.startsWith(shift.today);
    if (isAlerted) {
      if (isAway) continue;
      if (history.due.has(work)) await workOn(history, shift, period, work, !shift.calm && dice.oneIn(8));
      // A refused second start has a stop of its own, though its work belongs to another period.
      else if (work.slice(0, shift.today.length) <= shift.today && work.length > shift.today.length)
        await job.act(period, await job.read(period), { to: "closures", as: "skipped" });
    } else if (state === "ok" && isToday && !shift.calm && dice.oneIn(5)) {
      history.trace?.(`disputes ${period}`);
      await job.act(period, await job.read(period), { to: "disputes" });
      await workOn(history, shift, period, work, true);
    }
  }
}

function truthfulAnswer({ plan, destination }: History, shift: Shift, work: string, item: string): Answer {
  const stage = plan.stages.find(({ name }) => item === `done:${name}`);
  if (stage) return shift.alwaysAnswers ?? destination.look(work, stage);
  // They know what the command does. That it gets its own period's arguments and variables is the runner's promise.
  if (item === "same_work" && plan.shape === "today") return work === shift.today ? "yes" : "no";
  return "yes";
}

async function workOn(history: History, shift: Shift, period: string, work: string, wantsRepeat: boolean) {
  const { job, dice, plan, destination, tally } = history;
  let allowed: string[] = [];
  let resumes = 0;
  let lastOrder: string | undefined;

  for (let reading = 0; reading < MOST_READINGS; reading += 1) {
    const page = await job.read(period);
    const act = (deed: Deed) => {
      history.trace?.(`${period} is ${page.state}/${page.reason}: ${JSON.stringify(deed)}`);
      return job.act(period, page, deed);
    };
    const { gate } = page;
    const order = page.orders.at(-1);
    if (order?.status === "issued" && order.id !== lastOrder) {
      lastOrder = order.id;
      await carryOut(history, shift, period, order.id, allowed.length > 0);
      allowed = [];
      continue;
    }
    if (!isStopped(page.state) || job.isRunning()) return;

    const answers = page.checklist.flatMap(({ item, answer }) => {
      const truth = truthfulAnswer(history, shift, work, item);
      return truth === answer ? [] : { to: "answers" as const, item, answer: truth };
    });
    for (const answer of answers) await act(answer);
    if (answers.length > 0) continue;

    if (wantsRepeat && gate.repeatable.length > 0 && gate.action !== "locked") {
      wantsRepeat = false;
      allowed = gate.repeatable.slice(dice.oneIn(3) ? -1 : 0);
      for (const stage of history.writing.filter(({ name }) => allowed.includes(name))) {
        await act({ to: "repeats", stage: stage.name });
        destination.allowRepeat(work, stage, true);
      }
      tally.events.add("repeats that a lead allowed");
      continue;
    }

    const wasDeclined = order?.endCause === "declined" && order.id === lastOrder;
    if (gate.action === "close") {
      history.handled.set(work, "closed");
      await act({ to: "closures", as: "done" });
    } else if (gate.action === "resume" && !wasDeclined) {
      if (resumes++ === MOST_RESUMES_A_SHIFT) return;
      // A leave that new facts have voided allows nothing.
      for (const stage of history.writing)
        if (!page.repeatStages.includes(stage.name)) destination.allowRepeat(work, stage, false);
      history.handled.set(work, "resumed");
      await act({ to: "resumes", fromStage: dice.pick(gate.startOptions) });
    } else if (gate.disagreements.length > 0) {
      return act({ to: "probe-requests" });
    } else {
      history.handled.set(work, wasDeclined ? "declined" : "handed off");
      // While its day lasts, a host that is cut off could still start it, and cannot know of a repair by hand.
      if (work.startsWith(shift.today)) return;
      for (const stage of history.writing) destination.repairByHand(work, stage);
      await act({ to: "closures", as: "by_hand" });
    }
  }
  throw new Error(`${plan.name}, ${period}: The page never settled: ${JSON.stringify(await job.read(period))}`);
}

async function carryOut(history: History, shift: Shift, period: string, orderId: string, isRepeat: boolean) {
  const { job, dice, plan } = history;
  let mishap: Mishap = shift.calm || dice.oneIn(3) ? {} : drawMishap(dice, plan.stages);
  // It then has written nothing itself, and only the run that it replaced has.
  if (isRepeat && dice.oneIn(2))
    mishap = { inCommand: { blow: "command fails", stage: plan.stages[0]!.name, moment: "before" } };
  history.trace?.(`resume of ${period}: ${JSON.stringify(mishap)}`);
  history.tally.events.add("resumes ordered");
  await job.carryOut(period, orderId, dice.below(plan.hosts), mishap, shift.startAgain);
  if (mishap.inCommand && SHAPES[plan.shape].periods !== "one a start" && dice.oneIn(2)) await shift.startAgain();
}
