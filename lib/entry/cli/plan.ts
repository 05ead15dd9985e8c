import type { Role } from "@/lib/protocol/access";
import { planPath } from "@/lib/protocol/links";
import type { Page } from "@/lib/protocol/periods";
import type { PlanPreview, PlanSummary, PlanView } from "@/lib/protocol/plans";
import { askShared, obstacleIn, printPreview, type PlanSession } from "@/lib/runner/decide/confirm-plan";
import { followPlan, printStanding, printSteps, readPlan, summaryLine } from "@/lib/runner/decide/follow-plan";
import { askText, connectAsPerson, requireWord } from "@/lib/runner/decide/person";
import { planWordsFor } from "@/lib/runner/decide/plan-words";
import { fill } from "@/lib/runner/decide/words";
import { isRefused } from "@/lib/runner/server/server-client";
import { openPrompter, PersonLeft, printLine } from "@/lib/runner/system/terminal";
import { EXIT_CODES } from "./program";

export interface ConfirmFlags {
  dryRun?: boolean;
  latestEnv?: boolean;
  reason?: string;
  wait: boolean;
}

export interface PlanFlags extends ConfirmFlags {
  from?: string;
  to?: string;
  downstream?: boolean;
  redo?: boolean;
}

type Session = PlanSession & { role: Role };

const PLANS_LISTED = 20;

async function connect({ toChange }: { toChange: boolean }): Promise<Session> {
  const words = planWordsFor(process.env);
  const { server, role } = await connectAsPerson(process.env, words);
  if (toChange && role === "viewer") throw new Error(words.command.needsResponder);
  return { server, role, words };
}

export async function plan(job: string, flags: PlanFlags): Promise<number> {
  const session = await connect({ toChange: !flags.dryRun });
  const { from, to, downstream, redo } = flags;
  const given = Object.entries({ job, from, to, downstream, redo }).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return confirmAndFollow(session, await session.server.callOnce("GET", `/plans/preview?${query}`), flags);
}

export async function continuePlan(id: string, flags: ConfirmFlags): Promise<number> {
  const session = await connect({ toChange: !flags.dryRun });
  return confirmAndFollow(session, await session.server.callOnce("GET", `${planPath(id)}/preview`), flags, id);
}

export async function showPlan(id: string, { wait }: { wait: boolean }): Promise<number> {
  return report(await connect({ toChange: false }), id, wait);
}

export async function haltPlan(how: "stop" | "cancel", id: string, { reason }: { reason?: string }): Promise<void> {
  const session = await connect({ toChange: true });
  printStanding(
    session,
    await session.server.callOnce<PlanView>("POST", `${planPath(id)}/${how}`, { body: { reason } }),
  );
}

export async function listPlans(): Promise<void> {
  const { server, words } = await connect({ toChange: false });
  const { items } = await server.callOnce<Page<PlanSummary>>("GET", `/plans?limit=${PLANS_LISTED}`);
  if (items.length === 0) printLine(words.command.none);
  for (const each of items) printLine(`${each.id}  ${summaryLine(words, each)}`);
}

/** `stoppedId` names the plan that this continues. */
async function confirmAndFollow(
  session: Session,
  preview: PlanPreview,
  flags: ConfirmFlags,
  stoppedId?: string,
): Promise<number> {
  const { command } = session.words;
  printPreview(session, preview);
  const obstacle =
    obstacleIn(session.words, preview, !stoppedId) ??
    (stoppedId && needsLead(session, preview) ? command.leadContinues : null);
  if (obstacle) printLine(obstacle);
  if (flags.dryRun) return EXIT_CODES.finished;

  const id = obstacle ? null : await confirm(session, preview, flags, stoppedId);
  if (id) return report(session, id, flags.wait);
  printLine(command.notStarted);
  return EXIT_CODES.stopped;
}

function needsLead({ role }: Session, { checklist }: PlanPreview): boolean {
  return (role === "viewer" || role === "responder") && checklist.some(({ kind }) => kind === "repeat");
}

/** Gives the plan's ID, or null where the person left or the preview was too old. */
async function confirm(
  session: Session,
  preview: PlanPreview,
  flags: ConfirmFlags,
  stoppedId?: string,
): Promise<string | null> {
  const { server, words } = session;
  const { job, from, to, downstream, redo, revision } = preview;
  const askLead = needsLead(session, preview);
  const prompter = openPrompter();
  try {
    const confirmed = askLead ? [] : await askShared(words, prompter, preview);
    printLine();
    if (askLead) printLine(`${words.plans.confirm.leadOnly} ${words.plans.gate.askLead}`);
    await requireWord({ prompter, words }, stoppedId ? "continue" : askLead ? "ask" : "start");
    const answers = { revision, confirmed, reason: flags.reason, latestEnv: flags.latestEnv };
    if (stoppedId)
      return (await server.callOnce<PlanView>("POST", `${planPath(stoppedId)}/continue`, { body: answers })).id;
    const question = redo ? words.plans.confirm.redoReason : words.terminal.reason;
    const reason = flags.reason ?? (await askText({ prompter, words }, question));
    const body = { job, from, to, downstream, redo, ...answers, reason, askLead };
    return (await server.callOnce<{ id: string }>("POST", "/plans", { body })).id;
  } catch (error) {
    if (isRefused(error, 409)) printLine(words.command.changed);
    else if (!(error instanceof PersonLeft)) throw error;
    return null;
  } finally {
    prompter.close();
  }
}

async function report(session: Session, id: string, wait: boolean): Promise<number> {
  const first = await readPlan(session, id);
  printLine(fill(session.words.command.plan, { id, link: session.server.url + planPath(id) }));
  await printSteps(session, first);
  const last = wait ? await followPlan(session, first) : first;
  printStanding(session, last);
  return last.status === "done" || last.status === "running" ? EXIT_CODES.finished : EXIT_CODES.stopped;
}
