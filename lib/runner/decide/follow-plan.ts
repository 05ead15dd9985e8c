import { setTimeout as sleep } from "node:timers/promises";
import { keyText } from "@/lib/base/collections";
import { decisionPath, planPath } from "@/lib/protocol/links";
import type { PlanSummary, PlanView, StepView } from "@/lib/protocol/plans";
import { printLine } from "@/lib/runner/system/terminal";
import type { PlanSession } from "./confirm-plan";
import { requestWords, tallyWords, type PlanWords } from "./plan-words";
import { readJobView } from "./session";
import { fill } from "./words";

const POLL_MS = 500;
/** A large plan costs the server more to read, so it is read less often. */
const POLL_MS_PER_STEP = 2;

export function summaryLine(words: PlanWords, plan: PlanSummary): string {
  const { status, stop, counts } = plan;
  const standing = words.summary.status[stop?.cause === "needs_lead" ? "needs_lead" : status];
  return `${requestWords(words, plan)}  [${standing}] ${tallyWords(words.plans.stepStatus, (kind) => counts[kind])}`;
}

/** A plan survives a restart of the server, so following it does too. */
export function readPlan({ server }: PlanSession, id: string): Promise<PlanView> {
  return server.call("GET", planPath(id), { giveUp: new AbortController().signal });
}

/** What a person has to do before this step can start, if anything. */
async function callFor({ server, words }: PlanSession, { job, period, order, waitsFor }: StepView): Promise<string[]> {
  const { plans, terminal, command } = words;
  const link = server.url + decisionPath(job, period);
  if (waitsFor === "approval") return [fill(plans.page.waitsForLead, { job, period }), link];
  if (order?.status !== "issued" || !["manual", "by_hand", "agent"].includes(order.via)) return [];
  const { agent, runner } = await readJobView(server, job);
  if (order.via === "agent" && agent?.online) return [];
  const takesCommand = order.via !== "by_hand" && (runner || agent);
  return [
    fill(order.via === "agent" && agent ? plans.page.agentAway : plans.page.waitsForYou, { job, period }),
    takesCommand ? fill(terminal.runThis, { order: order.id }) : fill(command.instructions, { link }),
  ];
}

/** A waiting step changes only where it comes to wait for a lead. */
const markOf = ({ status, waitsFor, order }: StepView): string => `${status} ${waitsFor === "approval"} ${order?.id}`;
/** Prints the steps that differ from those of `before`, or all of them. */
export async function printSteps(session: PlanSession, plan: PlanView, before?: PlanView): Promise<void> {
  const known = new Map(before?.steps.map((step) => [keyText(step), markOf(step)]));
  for (const [index, step] of plan.steps.entries()) {
    if (known.get(keyText(step)) === markOf(step)) continue;
    printLine(`  ${index + 1}. ${step.job} ${step.period}  [${session.words.plans.stepStatus[step.status]}]`);
    for (const line of await callFor(session, step)) printLine(`    ${line}`);
  }
}

/** How the plan stands, and for a stopped one why, and what lifts that. */
export function printStanding({ server, words }: PlanSession, plan: PlanView): void {
  printLine(summaryLine(words, plan));
  if (!plan.stop) return;
  const { cause, by = "", job = "", period = "", blocker } = plan.stop;
  const { title, lift } = words.plans.stop[cause];
  printLine(fill(title, { name: by, job, period }));
  if (blocker) printLine(fill(words.gate.blocker[blocker], { system: words.plans.steps.itsSystem }));
  printLine(lift);
  if (job) printLine(server.url + decisionPath(job, period));
  printLine(fill(words.command.toContinue, { id: plan.id }));
}

/** Prints each change, and returns once the plan is no longer running. */
export async function followPlan(session: PlanSession, first: PlanView): Promise<PlanView> {
  let plan = first;
  if (plan.status === "running") printLine(session.words.command.following);
  while (plan.status === "running") {
    await sleep(POLL_MS + POLL_MS_PER_STEP * plan.steps.length);
    const next = await readPlan(session, plan.id);
    await printSteps(session, next, plan);
    plan = next;
  }
  return plan;
}
