import type { Effect, Report } from "../report";
import { type Stage, isWriting } from "../stages";
import type { Answer } from "../types";
import type { Ledger } from "./ledger";

/** A whole number from 0 to `below - 1`, from the test's seed. */
export type Pick = (below: number) => number;

/** What is really at each writing stage's destination. */
export class Destinations {
  readonly results = new Map<string, number>();
  readonly halfWritten = new Set<string>();

  has(stage: string) {
    return (this.results.get(stage) ?? 0) > 0 && !this.halfWritten.has(stage);
  }

  /** What someone who looks would say. They clear away remains, and cannot vouch for a result that is there twice. */
  look({ name, repeatSafe }: Stage): Answer {
    if (!repeatSafe && (this.results.get(name) ?? 0) + Number(this.halfWritten.has(name)) > 1) return "cannot_tell";
    if (this.halfWritten.delete(name)) this.results.delete(name);
    return this.has(name) ? "yes" : "no";
  }
}

const DEATHS = ["before", "refused", "during", "after_write", "after_stage"] as const;

/**
 * Runs the job from a stage. It writes for real, can die at any point, with or without a last word, and its records
 * can be lost, doubled and reordered. Gives the once-only stages that it wrote although something was there already.
 */
export function simulateRun(ledger: Ledger, world: Destinations, runId: string, from: number, pick: Pick): string[] {
  const { stages } = ledger.facts.job;
  const known: Report & { effects: Effect[] } = { startedAt: new Date(ledger.now).toISOString(), effects: [] };
  const talkative = pick(4) > 0;
  const outbox: Report[] = [];
  const report = (extra: Report) =>
    outbox.push({ ...structuredClone(known), lastSeenAt: new Date(ledger.wait(1).now).toISOString(), ...extra });
  const setEffect = (stage: string, state: Effect["state"]) => {
    if (talkative)
      known.effects = [...known.effects.filter((effect) => effect.stage !== stage), { key: "default", stage, state }];
  };
  const repeated: string[] = [];

  // The one record that is never lost: a run says that it has started before it acts.
  report({ status: "running" });
  ledger.record(outbox.pop()!, runId);

  const diesAt = pick(3) === 0 ? -1 : from + pick(stages.length - from);
  const death = DEATHS[pick(DEATHS.length)];
  let failedStage: string | undefined;
  for (const [index, stage] of [...stages.entries()].slice(from)) {
    const { name } = stage;
    const dies = (...points: (typeof DEATHS)[number][]) => index === diesAt && points.includes(death!);
    failedStage = name;
    if (dies("before")) break;
    if (stage.kind === "external") setEffect(name, "unknown");
    report({ status: "running" });
    if (isWriting(stage)) {
      if (dies("refused")) {
        setEffect(name, "not_done");
        break;
      }
      if (!stage.repeatSafe && (world.results.has(name) || world.halfWritten.has(name))) repeated.push(name);
      if (dies("during")) {
        if (stage.kind === "save") world.halfWritten.add(name);
        break;
      }
      if (stage.repeatSafe) world.halfWritten.delete(name);
      world.results.set(name, (world.results.get(name) ?? 0) + 1);
      if (dies("after_write")) break;
      if (stage.kind === "external") setEffect(name, "confirmed");
    } else if (dies("refused", "during", "after_write")) break;
    known.lastStage = name;
    failedStage = undefined;
    if (dies("after_stage")) break;
  }

  const lastWords: Report[] = [
    { status: "failed" },
    { status: "failed", failedStage },
    { status: "unknown" },
    { status: "running" },
  ];
  report(diesAt < 0 ? { status: "succeeded" } : lastWords[pick(lastWords.length)]!);
  const delivered = outbox.flatMap((each) => Array<Report>([0, 1, 1, 1, 2][pick(5)]!).fill(each));
  while (delivered.length > 0) ledger.record(delivered.splice(pick(delivered.length), 1)[0]!, runId);
  return repeated;
}
