import { chunks } from "@/lib/base/collections";
import { MOST_IDS_AT_ONCE, type ItemsChanged, type StageItemsView } from "@/lib/protocol/items";
import type { DecisionView } from "@/lib/protocol/periods";
import { doubtsItem } from "@/lib/rules/decision/checklist";
import type { ItemAnswer } from "@/lib/rules/decision/items";
import { printLine } from "@/lib/runner/system/terminal";
import {
  ITEM_ANSWER_KEYS,
  askKeyword,
  checkAgain,
  printFacts,
  printItems,
  printQuestion,
  type Asked,
} from "./ask-item";
import { describeItem, itemWords } from "./evidence";
import { act, readDecision, readItems, type Session } from "./session";
import { fill } from "./words";

/** The items of one stage that a question is about: those in doubt, or once all have an answer, all that were. */
interface Doubts {
  decision: DecisionView;
  stage: string;
  state: "in_doubt" | "asked";
}

function rule(session: Session, { decision, stage }: Doubts, ruling: ItemAnswer, which: object): Promise<ItemsChanged> {
  return act(session, "/items/rulings", decision, { stage, ruling, ...which });
}

/** One step of the checklist, however many items are in doubt. It is not settled while any has no answer. */
export async function askAboutItems(session: Session, decision: DecisionView, items: StageItemsView): Promise<Asked> {
  const { checklist, terminal } = session.words;
  const { stage, unanswered } = items;
  const doubts: Doubts = { decision, stage, state: unanswered > 0 ? "in_doubt" : "asked" };
  const count = unanswered > 0 ? items.inDoubt : items.asked;
  const { question, how, trap } = itemWords(session, decision, doubtsItem(stage));
  printQuestion(session, decision, doubtsItem(stage), question);
  printFacts([
    [checklist.howToCheck, how],
    [checklist.trap, trap],
  ]);
  if (items.restInDoubt) printLine(`  ${terminal.restInDoubt}`);

  const outcome = count === 1 ? await askOneByOne(session, doubts) : await askAboutMany(session, doubts, count);
  if (outcome === "check") return { next: await checkAgain(session, decision), settled: false };
  return { next: await readDecision(session, decision.period), settled: true };
}

type Outcome = "answered" | "check";

async function askAboutMany(session: Session, doubts: Doubts, count: number): Promise<Outcome> {
  const { terminal } = session.words;
  const isOpen = doubts.state === "in_doubt";
  await printItems(session, doubts.decision, doubts, count);
  for (;;) {
    const typed = await askKeyword(session, isOpen ? fill(terminal.answerMany, { count }) : terminal.keepAnswers);
    if (typed === "c") return "check";
    if (typed === "e") return askOneByOne(session, doubts);
    if (typed === "" && !isOpen) return "answered";
    if (typed === "i" && isOpen) return takePastedIds(session, doubts);
    // With a whole word before it, so that one y too many does not count hundreds as sent.
    const answer = isOpen && ITEM_ANSWER_KEYS.get(/^all\s*(.+)/.exec(typed)?.[1] ?? "");
    if (answer) {
      await rule(session, doubts, answer, { group: "in_doubt", count });
      return "answered";
    }
    printLine(`  ${terminal.notAnAnswer}`);
  }
}

async function askOneByOne(session: Session, doubts: Doubts): Promise<Outcome> {
  const { terminal } = session.words;
  for await (const item of readItems(session, doubts.decision, doubts)) {
    printLine(`  ${describeItem(session, item)}`);
    for (;;) {
      const typed = await askKeyword(
        session,
        item.answer ? `${terminal.enterKeeps} ${terminal.answer}` : terminal.answer,
      );
      if (typed === "c") return "check";
      const answer = ITEM_ANSWER_KEYS.get(typed);
      if (answer) await rule(session, doubts, answer, { ids: [item.id], expect: item.answer });
      if (answer || (typed === "" && item.answer)) break;
      printLine(`  ${terminal.notAnAnswer}`);
    }
  }
  return "answered";
}

const MOST_UNKNOWN_NAMED = 5;

/** The items that are not named stay in doubt, and are asked about next. */
async function takePastedIds(session: Session, doubts: Doubts): Promise<Outcome> {
  const { terminal } = session.words;
  printLine(`  ${terminal.pasteIds}`);
  const ids = new Set<string>();
  for (let id; (id = await session.prompter.ask("  >"));) ids.add(id);

  const results: ItemsChanged[] = [];
  for (const some of chunks([...ids], MOST_IDS_AT_ONCE))
    results.push(await rule(session, doubts, "yes", { ids: some }));
  const [unchanged, unknown] = [results.flatMap((each) => each.unchanged), results.flatMap((each) => each.unknown)];
  printLine(`  ${fill(terminal.pasted, { count: results.reduce((sum, { changed }) => sum + changed, 0) })}`);
  for (const [message, left] of [
    [terminal.pastedNotInDoubt, unchanged],
    [terminal.pastedUnknown, unknown],
  ] as const) {
    const named = left.slice(0, MOST_UNKNOWN_NAMED).join(", ") + (left.length > MOST_UNKNOWN_NAMED ? ", …" : "");
    if (left.length > 0) printLine(`  ${fill(message, { count: left.length, ids: named })}`);
  }
  return "answered";
}
