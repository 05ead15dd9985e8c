import { countToTry } from "@/lib/protocol/count-to-try";
import { decisionPath } from "@/lib/protocol/links";
import type { DecisionView } from "@/lib/protocol/periods";
import { skipsDone } from "@/lib/rules/decision/judge-items";
import { isLine } from "@/lib/rules/decision/stage-graph";
import type { Author } from "@/lib/rules/decision/types";
import { printLine, PersonLeft } from "@/lib/runner/system/terminal";
import { printFacts } from "./ask-item";
import { countLines, probeFacts, itemWords } from "./evidence";
import { askText, requireWord } from "./person";
import { act, pick, type Session } from "./session";
import { fill } from "./words";

/** Offers the one way that the gate allows. It returns only when the person has taken it. */
export async function offerWay(session: Session, decision: DecisionView): Promise<void> {
  const { action, blockers } = decision.gate;
  printLine();
  if (action === "resume") return offerResume(session, decision);
  if (action === "close") return offerClose(session, decision);
  const isHandedOff = decision.handoffs.some(({ status }) => status === "open");
  if (action === "hand_off" && !isHandedOff) return offerHandOff(session, decision);

  explainLock(session, decision);
  if (isHandedOff && !blockers.some(({ code }) => code === "handoff_open"))
    printLine(`- ${session.words.gate.blocker.handoff_open}`);
  printLine(fill(session.words.terminal.otherWays, { link: linkTo(session, decision) }));
  throw new PersonLeft();
}

async function offerResume(session: Session, decision: DecisionView): Promise<void> {
  const { gate, terminal } = session.words;
  printLine(gate.ready.title);
  const hasBranches = !isLine(decision.stages);
  const { fromStage, run } = await pick(
    session,
    hasBranches ? terminal.pickStages : terminal.pickStage,
    decision.gate.starts,
    (start) => (hasBranches ? start.run.join(", ") : start.fromStage),
  );
  const toRun = decision.stages.filter(({ name }) => run.includes(name));
  const list = (message: string, names: string[]): void => {
    if (names.length > 0) printLine(fill(message, { stages: names.join(", ") }));
  };
  if (!hasBranches) printLine(fill(gate.ready.body, { stage: fromStage }));
  list(terminal.willRun, run);
  list(
    terminal.willReuse,
    decision.stages.map(({ name }) => name).filter((name) => !run.includes(name)),
  );
  list(
    terminal.willSend,
    toRun.filter(({ kind }) => kind === "external").map(({ name }) => name),
  );
  list(gate.ready.repeats, decision.repeatStages);
  for (const items of decision.items.filter(
    (each) => skipsDone(each) && toRun.some(({ name }) => name === each.stage),
  )) {
    const { stage, total } = items;
    const count = countToTry(decision, items);
    printLine(fill(terminal.continueWith, { stage, count, skipped: total - count }));
  }

  const reason = await confirm(session, "resume", terminal.reason);
  const { orderId } = await act<{ orderId: string }>(session, "/resumes", decision, { fromStage, run, reason });
  printLine(`${terminal.ordered} ${linkTo(session, decision)}`);
  const { resumeWay, agent } = session.job;
  if (resumeWay === "manual" || (resumeWay === "agent" && !agent?.online))
    printLine(fill(terminal.runThis, { order: orderId }));
}

async function offerClose(session: Session, decision: DecisionView): Promise<void> {
  const { gate, terminal } = session.words;
  printLine(decision.items.some(({ leftOut }) => leftOut > 0) ? terminal.nothingLeft : gate.allDone.title);
  countLines(session.words, decision).forEach((line) => printLine(line));
  printLine(gate.allDone.body);
  await act(session, "/closures", decision, { as: "done", reason: await confirm(session, "close", terminal.reason) });
  printLine(terminal.closed);
}

async function offerHandOff(session: Session, decision: DecisionView): Promise<void> {
  const { server, words } = session;
  explainLock(session, decision);
  if (decision.gate.handOffCauses.some(({ item }) => itemWords(session, decision, item).kind === "items"))
    printLine(fill(words.terminal.leaveOut, { link: linkTo(session, decision) }));
  const { items: people } = await server.callOnce<{ items: (Author & { joined?: boolean })[] }>("GET", "/people");
  const to = await pick(session, words.terminal.pickPerson, people, ({ name, joined }) =>
    joined === false ? fill(words.terminal.notJoined, { name }) : name,
  );
  printLine(`${words.gate.handOff}: ${to.name}`);
  const condition = await confirm(session, "hand off", words.terminal.condition);
  await server.callOnce("POST", "/handoffs", {
    body: { job: decision.job, period: decision.period, to: to.id, condition },
  });
  printLine(fill(words.terminal.handedOff, { name: to.name }));
}

function explainLock(session: Session, decision: DecisionView): void {
  const { gate, terminal } = session.words;
  const { action, waitingFor, handOffCauses, blockers, disagreements } = decision.gate;
  const blockerWords: Partial<Record<string, string>> = gate.blocker;
  printLine(action === "hand_off" ? gate.unsafe : waitingFor.length > 0 ? gate.answeredNo : gate.blocked);
  const causes = [
    ...handOffCauses.map(({ code, item }) =>
      fill(gate.handOffCause[code], { item: itemWords(session, decision, item).short }),
    ),
    ...(action === "hand_off" ? [] : waitingFor.map((item) => itemWords(session, decision, item).ifNo)),
    ...blockers.map(({ code, message }) => fill(blockerWords[code] ?? message, { system: decision.system ?? "" })),
  ];
  for (const cause of causes) printLine(`- ${cause}`);
  for (const item of new Set(disagreements.map((each) => each.item))) {
    printLine(`- ${fill(terminal.disagrees, { item: itemWords(session, decision, item).short })}`);
    printFacts(probeFacts(session, decision, item));
  }
}

async function confirm(session: Session, word: string, question: string): Promise<string> {
  await requireWord(session, word);
  return askText(session, question);
}

function linkTo({ server }: Session, { job, period }: DecisionView): string {
  return server.url + decisionPath(job, period);
}
