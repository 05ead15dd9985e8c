import type { Report } from "../report";
import type { History } from "./histories/history";
import type { Ledger } from "./ledger";
import { type Execution, type Witness, simulateCommand } from "./simulated-command";

type Reporting = Pick<Execution, "run" | "reports" | "writer" | "inCommand" | "another"> & {
  runId: string;
  orderId?: string;
};

/**
 * Runs a job that has no runner, and posts its own records. They can be lost, doubled and reordered, and its last word
 * can be vague. Only the record of its start, which comes before this, is never lost. It dates them by a clock of its own.
 */
export async function simulateReporter(history: History, ledger: Ledger, run: Reporting, clock: number): Promise<void> {
  const { dice } = history;
  const { runId, orderId } = run;
  const tellsEffects = !dice.oneIn(4);
  const outbox: Report[] = [];
  let time = clock;
  const startedAt = new Date(time).toISOString();
  const report = ({ effects, ...known }: Report) =>
    outbox.push({
      ...known,
      ...(tellsEffects && { effects }),
      orderId,
      startedAt,
      lastSeenAt: new Date(++time).toISOString(),
    });
  const witness: Witness = {
    isDead: false,
    mayStart: (_, known) => report(known) > 0,
    end(last) {
      const vague: Report[] = [
        {},
        { failedStage: undefined },
        { failedStage: undefined, stageStates: undefined },
        { status: "unknown", failedStage: undefined },
      ];
      report({ ...last, ...(last.status === "failed" && dice.pick(vague)) });
    },
  };
  const orphan = await simulateCommand(history, { ...run, witness, workOf: () => ledger.facts.period });
  orphan?.();

  const delivered = outbox.flatMap((each) => Array<Report>(dice.pick([0, 1, 1, 1, 2])).fill(each));
  if (outbox.some((each) => !delivered.includes(each))) history.struck("lost record");
  while (delivered.length > 0) ledger.record(delivered.splice(dice.below(delivered.length), 1)[0]!, runId);
}
