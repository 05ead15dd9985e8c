import { batchWords, batchesOf, isUnderWay, mainBatch } from "@/lib/protocol/batches";
import type { DecisionView, Page, PeriodRow } from "@/lib/protocol/periods";
import { stateNameOf } from "@/lib/protocol/state-names";
import { awaitsReview, isStopped } from "@/lib/rules/decision/types";
import { isRefused } from "@/lib/runner/server/server-client";
import { printLine, PersonLeft } from "@/lib/runner/system/terminal";
import { askAboutItems } from "./ask-about-items";
import { askItem } from "./ask-item";
import { checklistSteps, whatHappened } from "./evidence";
import { offerWay } from "./offer-way";
import { reviewSuccess } from "./review-success";
import { keyword, pick, readDecision, readJobView, type Session } from "./session";
import { fill } from "./words";

/** Null where the job has no open stop. */
export async function pickStop(session: Session): Promise<string | null> {
  const { server, job, words } = session;
  // Stops come first in this list, the worst at the top.
  const { items } = await server.callOnce<Page<PeriodRow>>("GET", `/periods?${new URLSearchParams({ job: job.name })}`);
  const stops = items.filter(({ state }) => isStopped(state));
  if (stops.length === 0) return null;
  const describe = (row: PeriodRow): string => {
    const names = new Set([words.states.state[stateNameOf(row)], words.states.reason[row.reason]]);
    const batch = mainBatch(batchesOf(row));
    const counts = batch ? ` (${batchWords(batch, words.locale, isUnderWay(row))})` : "";
    const span = row.span ? ` (${fill(words.terminal.lastOfSpan, { ...row.span })})` : "";
    return `${row.period}  ${[...names].join(": ")}${counts}${span}`;
  };
  return (await pick(session, words.terminal.pickStop, stops, describe)).period;
}

/** Returns when the period is no longer this person's to decide, and throws `PersonLeft` if it still is. */
export async function decidePeriod(first: Session, period: string): Promise<void> {
  let session = first;
  for (let isFirstLook = true; ; isFirstLook = false) {
    const decision = await readDecision(session, period);
    whatHappened(session, decision).forEach((line) => printLine(line));
    if (!isStopped(decision.state)) return;
    // Answers that were typed ahead were meant for the old facts.
    if (!isFirstLook && keyword(await session.prompter.ask(session.words.terminal.again)) !== "again")
      throw new PersonLeft();

    try {
      const open = awaitsReview(decision) ? await reviewSuccess(session, decision) : decision;
      if (!isStopped(open.state)) return;
      const answered = await askChecklist(session, open);
      if (answered) return await offerWay(session, answered);
    } catch (error) {
      if (!isRefused(error, 409)) throw error;
      printLine();
      printLine(error.message);
    }
    const now = await readDecision(session, period);
    if (now.version !== decision.version) printLine(session.words.checklist.voided[now.voidCause ?? "new_facts"].title);
    session = { ...session, job: await readJobView(session.server, session.job.name) };
  }
}

/** An answer can add items or take some away. Null where new facts arrived on the way. */
async function askChecklist(session: Session, seen: DecisionView): Promise<DecisionView | null> {
  const through = new Set<string>();
  for (let decision = seen; decision.version === seen.version && isStopped(decision.state);) {
    const step = checklistSteps(session, decision).find(({ item, isOpen }) => !through.has(item) || isOpen);
    if (!step) return decision;
    const { next, settled } = await ("items" in step
      ? askAboutItems(session, decision, step.items)
      : askItem(session, decision, step.entry));
    if (settled) through.add(step.item);
    decision = next;
  }
  return null;
}
