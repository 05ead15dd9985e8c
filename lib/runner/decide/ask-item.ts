import { setTimeout as sleep } from "node:timers/promises";
import type { ChecklistItemView, DecisionView } from "@/lib/protocol/periods";
import type { Answer } from "@/lib/rules/decision/types";
import { printLine, Left } from "@/lib/runner/system/terminal";
import { probeFacts, recordedFacts, itemWords, type Fact } from "./evidence";
import { act, keyword, readDecision, type Sitting } from "./session";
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
  sitting: Sitting,
  decision: DecisionView,
  asked: ChecklistItemView,
): Promise<{ next: DecisionView; settled: boolean }> {
  const { terminal } = sitting.words;
  show(sitting, decision, asked);
  for (;;) {
    const typed = keyword(await sitting.prompter.ask(`  ${terminal.answer}`));
    if (typed === "q") throw new Left();
    if (typed === "c") return { next: await checkAgain(sitting, decision), settled: false };
    if (typed === "" && asked.answer) return { next: await readDecision(sitting, decision.period), settled: true };
    const answer = ANSWERS.get(typed);
    if (answer) {
      const given = { item: asked.item, answer, expect: asked.answer };
      return { next: await act(sitting, "/answers", decision, given), settled: true };
    }
    printLine(`  ${terminal.notAnAnswer}`);
  }
}

function show(sitting: Sitting, decision: DecisionView, { item, answer, given, voided }: ChecklistItemView): void {
  const { checklist, terminal } = sitting.words;
  const about = itemWords(sitting, decision, item);
  const position = decision.checklist.findIndex((each) => each.item === item) + 1;
  printLine();
  printLine(`[${position}/${decision.checklist.length}] ${about.question}`);
  printFacts([
    ...recordedFacts(sitting, decision, about),
    ...probeFacts(sitting, decision, (probed) => probed === item),
    [checklist.howToCheck, about.how],
    [checklist.trap, about.trap],
  ]);
  if (voided && voided !== "new_facts") printLine(`  ${checklist.voided[voided].title}`);
  if (answer && given)
    printLine(`  ${fill(terminal.stands, { name: given.by.name, answer: checklist.answer[answer] })}`);
  if (answer && given?.note) printLine(`    ${given.note}`);
}

async function checkAgain(sitting: Sitting, { job, period }: DecisionView): Promise<DecisionView> {
  const { server, words } = sitting;
  printLine(`  ${words.terminal.checking}`);
  await server.callOnce("POST", "/probe-requests", { body: { job, period } });
  for (let waited = 0; ; waited += 0.5) {
    const decision = await readDecision(sitting, period);
    if (!decision.probes.waiting) return decision;
    if (waited >= PROBE_WAIT_SECONDS || !sitting.job.agent?.online) {
      printLine(`  ${words.terminal.noAgentAnswer}`);
      return decision;
    }
    await sleep(500);
  }
}
