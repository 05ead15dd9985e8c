import { setTimeout as sleep } from "node:timers/promises";
import type { ChecklistItemView, DecisionView } from "@/lib/protocol/periods";
import type { Answer } from "@/lib/rules/decision/types";
import { printLine, PersonLeft } from "@/lib/runner/system/terminal";
import { probeFacts, recordedFacts, itemWords, type Fact } from "./evidence";
import { act, keyword, readDecision, type Session } from "./session";
import { fill } from "./words";

const PROBE_WAIT_SECONDS = 20;

const ANSWERS = new Map<string, Answer>([
  ["y", "yes"],
  ["yes", "yes"],
  ["はい", "yes"],
  ["n", "no"],
  ["no", "no"],
  ["いいえ", "no"],
  ["u", "cannot_tell"],
]);

export function printFacts(facts: Fact[]): void {
  for (const [label, value] of facts) if (value) printLine(`    ${label}: ${value}`);
}

/** Gives the decision as it stands afterwards, and whether the person is through with the item. */
export async function askItem(
  session: Session,
  decision: DecisionView,
  asked: ChecklistItemView,
): Promise<{ next: DecisionView; settled: boolean }> {
  const { terminal } = session.words;
  show(session, decision, asked);
  for (;;) {
    const typed = keyword(await session.prompter.ask(`  ${terminal.answer}`));
    if (typed === "q") throw new PersonLeft();
    if (typed === "c") return { next: await checkAgain(session, decision), settled: false };
    if (typed === "" && asked.answer) return { next: await readDecision(session, decision.period), settled: true };
    const answer = ANSWERS.get(typed);
    if (answer) {
      const given = { item: asked.item, answer, expect: asked.answer };
      return { next: await act(session, "/answers", decision, given), settled: true };
    }
    printLine(`  ${terminal.notAnAnswer}`);
  }
}

function show(session: Session, decision: DecisionView, { item, answer, given, voided }: ChecklistItemView): void {
  const { checklist, terminal } = session.words;
  const about = itemWords(session, decision, item);
  const position = decision.checklist.findIndex((each) => each.item === item) + 1;
  printLine();
  printLine(`[${position}/${decision.checklist.length}] ${about.question}`);
  printFacts([
    ...recordedFacts(session, decision, about),
    ...probeFacts(session, decision, item),
    [checklist.howToCheck, about.how],
    [checklist.trap, about.trap],
  ]);
  if (voided && voided !== "new_facts") printLine(`  ${checklist.voided[voided].title}`);
  if (answer && given)
    printLine(`  ${fill(terminal.stands, { name: given.by.name, answer: checklist.answer[answer] })}`);
  if (answer && given?.note) printLine(`    ${given.note}`);
}

async function checkAgain(session: Session, { job, period }: DecisionView): Promise<DecisionView> {
  const { server, words } = session;
  printLine(`  ${words.terminal.checking}`);
  await server.callOnce("POST", "/probe-requests", { body: { job, period } });
  for (let waited = 0; ; waited += 0.5) {
    const decision = await readDecision(session, period);
    if (!decision.probes.waiting) return decision;
    if (waited >= PROBE_WAIT_SECONDS || !session.job.agent?.online) {
      printLine(`  ${words.terminal.noAgentAnswer}`);
      return decision;
    }
    await sleep(500);
  }
}
