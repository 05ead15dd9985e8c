import type { DecisionView } from "@/lib/protocol/periods";
import { printLine } from "@/lib/runner/system/terminal";
import { askKeyword } from "./ask-item";
import { askText } from "./person";
import { act, readDecision, type Session } from "./session";

/** For a success outside its expected range. It gives the period as it is once the person has accepted or disputed it. */
export async function reviewSuccess(session: Session, decision: DecisionView): Promise<DecisionView> {
  const { ranges, terminal } = session.words;
  printLine();
  printLine(`${ranges.review.title} ${ranges.review.lead}`);
  for (;;) {
    const typed = await askKeyword(session, terminal.acceptOrDispute);
    if (typed === "accept") {
      await act(session, "/verifications", decision, { note: await askText(session, ranges.review.note) });
      printLine(terminal.accepted);
    } else if (typed === "dispute") {
      await act(session, "/disputes", decision, { reason: await askText(session, ranges.review.reason) });
      printLine(terminal.disputed);
    } else {
      printLine(`  ${terminal.notAnAnswer}`);
      continue;
    }
    return readDecision(session, decision.period);
  }
}
