import { decisionPath, planPath } from "@/lib/protocol/links";
import { stopInTheWay, type PlanPreview, type PreviewStep } from "@/lib/protocol/plans";
import type { SharedItem } from "@/lib/rules/plans/types";
import type { ServerClient } from "@/lib/runner/server/server-client";
import { PersonLeft, printLine, type Prompter } from "@/lib/runner/system/terminal";
import { ITEM_ANSWER_KEYS, printFacts } from "./ask-item";
import type { Fact } from "./evidence";
import { requestWords, tallyWords, type PlanWords } from "./plan-words";
import { keyword } from "./session";
import { fill } from "./words";

/** One person at one terminal, about one plan. */
export interface PlanSession {
  server: ServerClient;
  words: PlanWords;
}

function stepFacts({ server, words }: PlanSession, step: PreviewStep): Fact[] {
  const { plans, gate, terminal, command } = words;
  const { job, period, action, waitsFor, planId, run, reused, blockers, findings } = step;
  return [
    [plans.steps.openChecklist, action === "needs_checklist" ? server.url + decisionPath(job, period) : null],
    [plans.steps.openPlan, planId && server.url + planPath(planId)],
    [command.runs, reused.length > 0 ? run.join(", ") : null],
    [command.reuses, reused.join(", ")],
    [command.needs, waitsFor && `${waitsFor.job} ${waitsFor.period}`],
    ...blockers.map((code): Fact => [command.blocked, fill(gate.blocker[code], { system: plans.steps.itsSystem })]),
    ...findings.map(({ probe, result, stage, detail }): Fact => [
      terminal.finding,
      [`${terminal.probe[probe]}: ${terminal.result[result]}`, stage, detail].filter(Boolean).join(", "),
    ]),
  ];
}

export function printPreview(session: PlanSession, preview: PlanPreview): void {
  const { plans, command } = session.words;
  const { job, steps, downstream, downstreamJobs, changedVariables } = preview;
  printLine(requestWords(session.words, preview));
  for (const [index, step] of steps.entries()) {
    printLine(`  ${index + 1}. ${step.job} ${step.period}  [${plans.action[step.action]}] ${plans.why[step.why]}`);
    printFacts(stepFacts(session, step));
  }
  printLine(tallyWords(plans.action, (action) => steps.filter((step) => step.action === action).length));
  if (steps.some(({ why }) => why === "redo")) {
    printLine(plans.redoMarks);
    if (!downstream && downstreamJobs.length > 0)
      printLine(fill(plans.staleDownstream, { job, jobs: downstreamJobs.join(", ") }));
  }
  if (changedVariables.length > 0) printLine(fill(command.variables, { names: changedVariables.join(", ") }));
}

/** What no answer can lift. A stopped plan may have nothing left to run, and continuing it then finishes it. */
export function obstacleIn({ command, plans }: PlanWords, { steps }: PlanPreview, isNew: boolean): string | null {
  if (steps.some(({ why }) => why === "in_other_plan")) return command.otherPlan;
  if (steps.some(({ action }) => action === "needs_checklist")) return command.ownChecklist;
  const needed = stopInTheWay({ steps });
  if (needed) return fill(plans.gate.needsStop, needed);
  return isNew && steps.every(({ action }) => action === "skip") ? command.nothing : null;
}

function questionWords({ plans }: PlanWords, entry: SharedItem): { question: string; how?: string } {
  if (entry.kind === "custom")
    return { question: `${entry.job}: ${entry.check.question}`, how: entry.check.howToCheck };
  const { question, how } = plans.question[entry.kind];
  return { question: entry.kind === "repeat" ? fill(question, entry) : question, how };
}

/** Gives the items once each has had a Yes, and throws `PersonLeft` at any other answer. */
export async function askShared(words: PlanWords, prompter: Prompter, { checklist }: PlanPreview): Promise<string[]> {
  for (const [index, entry] of checklist.entries()) {
    const { question, how } = questionWords(words, entry);
    printLine();
    printLine(`[${index + 1}/${checklist.length}] ${question}`);
    printFacts([
      [words.checklist.howToCheck, how],
      [words.command.covers, String(entry.steps)],
    ]);
    for (;;) {
      const typed = keyword(await prompter.ask(`  ${words.command.answer}`));
      const answer = ITEM_ANSWER_KEYS.get(typed);
      if (answer === "yes") break;
      if (answer || typed === "q") throw new PersonLeft();
      printLine(`  ${words.terminal.notAnAnswer}`);
    }
  }
  return checklist.map(({ item }) => item);
}
