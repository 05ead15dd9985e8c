import { setTimeout as sleep } from "node:timers/promises";
import type { ChecklistItemView, DecisionView } from "@/lib/protocol/periods";
import { answersTo } from "@/lib/rules/decision/checklist";
import type { ItemAnswer } from "@/lib/rules/decision/items";
import type { Answer } from "@/lib/rules/decision/types";
import { printLine, PersonLeft } from "@/lib/runner/system/terminal";
import {
  assistantFacts,
  checklistSteps,
  describeItem,
  probeFacts,
  recordedFacts,
  itemWords,
  type Fact,
} from "./evidence";
import { act, keyword, readDecision, readItems, type Session } from "./session";
import { fill } from "./words";

const PROBE_WAIT_SECONDS = 20;
const MOST_ITEMS_LISTED = 20;

export const ITEM_ANSWER_KEYS = new Map<string, ItemAnswer>([
  ["y", "yes"],
  ["yes", "yes"],
  ["はい", "yes"],
  ["n", "no"],
  ["no", "no"],
  ["いいえ", "no"],
  ["u", "cannot_tell"],
]);
const ANSWER_KEYS = new Map<string, Answer>([...ITEM_ANSWER_KEYS, ["p", "partly"]]);

/** The decision as it stands after a question, and whether the person is through with that question. */
export interface Asked {
  next: DecisionView;
  settled: boolean;
}

export function printFacts(facts: Fact[]): void {
  for (const [label, value] of facts) if (value) printLine(`    ${label}: ${value}`);
}

export function printQuestion(session: Session, decision: DecisionView, item: string, question: string): void {
  const steps = checklistSteps(session, decision);
  printLine();
  printLine(`[${steps.findIndex((step) => step.item === item) + 1}/${steps.length}] ${question}`);
}

/** The first few of the `count` that there are. */
export async function printItems(
  session: Session,
  decision: DecisionView,
  which: Parameters<typeof readItems>[2],
  count: number,
): Promise<void> {
  let listed = 0;
  for await (const item of readItems(session, decision, which)) {
    printLine(`    - ${describeItem(session, item)}`);
    if (++listed === MOST_ITEMS_LISTED) break;
  }
  if (count > listed) printLine(`    ${fill(session.words.terminal.moreItems, { count: count - listed })}`);
}

export async function askKeyword({ prompter }: Session, question: string): Promise<string> {
  const typed = keyword(await prompter.ask(`  ${question}`));
  if (typed === "q") throw new PersonLeft();
  return typed;
}

export async function askItem(session: Session, decision: DecisionView, asked: ChecklistItemView): Promise<Asked> {
  const { terminal } = session.words;
  const answers = answersTo(asked.item);
  await show(session, decision, asked);
  for (;;) {
    const typed = await askKeyword(session, answers.includes("partly") ? terminal.answerOrPartly : terminal.answer);
    if (typed === "c") return { next: await checkAgain(session, decision), settled: false };
    if (typed === "" && asked.answer) return { next: await readDecision(session, decision.period), settled: true };
    const answer = ANSWER_KEYS.get(typed);
    if (answer && answers.includes(answer)) {
      const given = { item: asked.item, answer, expect: asked.answer };
      return { next: await act(session, "/answers", decision, given), settled: true };
    }
    printLine(`  ${terminal.notAnAnswer}`);
  }
}

async function show(
  session: Session,
  decision: DecisionView,
  { item, answer, given, voided }: ChecklistItemView,
): Promise<void> {
  const { checklist, terminal } = session.words;
  const about = itemWords(session, decision, item);
  printQuestion(session, decision, item, about.question);
  const items = decision.items.find(({ stage }) => stage === about.stage);
  if (about.kind === "vanished" && items)
    await printItems(session, decision, { stage: items.stage, state: "vanished" }, items.vanished);
  printFacts([
    ...recordedFacts(session, decision, about),
    ...probeFacts(session, decision, item),
    ...assistantFacts(session, decision, item),
    [checklist.howToCheck, about.how],
    [checklist.trap, about.trap],
  ]);
  if (voided && voided !== "new_facts") printLine(`  ${checklist.voided[voided].title}`);
  if (answer && given)
    printLine(
      `  ${fill(terminal.stands, { name: given.by.name, answer: checklist.answer[answer] })} ${terminal.enterKeeps}`,
    );
  if (answer && given?.note) printLine(`    ${given.note}`);
}

export async function checkAgain(session: Session, { job, period }: DecisionView): Promise<DecisionView> {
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
