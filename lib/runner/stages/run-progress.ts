import type { Report, StageState } from "@/lib/rules/decision/report";
import { dependantsOf, inWorkingOrder, isLine, needsOf, withUpstream } from "@/lib/rules/decision/stage-graph";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import { WITHOUT_WORK, type NoWork } from "@/lib/runner/state/no-work";
import { runSays, stageDid } from "@/lib/runner/system/run-says";
import { runFacts, type StageFacts } from "./stage-outcome";

type Standing = "reused" | "running" | "failed" | "done" | (typeof WITHOUT_WORK)[number];

const STATES: Record<Standing, StageState> = {
  reused: "reused",
  running: "running",
  failed: "failed",
  done: "succeeded",
  empty: "succeeded",
  unfed: "not_needed",
  idle: "not_needed",
};

/** Where each stage of one run stands: which may begin next, and what the run's record says of them. */
export class RunProgress<Each extends Stage> {
  private readonly inOrder: Each[];
  private readonly standings = new Map<string, Standing>();
  /** How the reused stages that found nothing to do had ended. */
  private readonly earlier: Map<string, Standing>;
  /** The last is the present try. */
  private readonly tries = new Map<string, StageFacts[]>();

  constructor(
    private readonly stages: Each[],
    reused: string[],
    earlier: NoWork = [],
  ) {
    this.earlier = new Map(earlier.filter(([name]) => reused.includes(name)));
    this.inOrder = inWorkingOrder(stages);
    for (const name of reused) this.standings.set(name, "reused");
  }

  /** The first in the job's list that may begin now. */
  nextReady(): Each | undefined {
    return this.stages.find((stage) => this.isReady(stage));
  }

  /** Those that have failed, in the job's order. */
  get failed(): Each[] {
    return this.stages.filter((stage) => this.is(stage.name, "failed"));
  }

  get noWork(): NoWork {
    return this.stages.flatMap(({ name }): NoWork => {
      const why = WITHOUT_WORK.find((each) => this.endedAs(name, each));
      return why ? [[name, why]] : [];
    });
  }

  beginTry(stage: Each): void {
    this.standings.set(stage.name, "running");
    this.tries.set(stage.name, [...(this.tries.get(stage.name) ?? []), { stage, report: { effects: [] }, end: null }]);
  }

  /** Replaces what is known of the stage's present try. */
  update(facts: StageFacts): void {
    this.tries.get(facts.stage.name)?.splice(-1, 1, facts);
  }

  /** Ends a stage by its last try, and leaves out the stages for which that leaves nothing to do. */
  end({ name }: Each, hasFailed: boolean): void {
    const { report, end } = this.tries.get(name)?.at(-1) ?? {};
    const well = end?.how === "nothing_to_do" ? "idle" : report?.input?.emptyConfirmed ? "empty" : "done";
    this.standings.set(name, hasFailed ? "failed" : well);

    for (const stage of this.inOrder) {
      const needs = this.isReady(stage) ? needsOf(this.stages, stage.name) : [];
      // Where a resume begins is the person's decision.
      if (needs.every((each) => this.is(each, "reused"))) continue;
      if (needs.some((each) => this.endedAs(each, "idle"))) this.standings.set(stage.name, "idle");
      // One empty input must not cost the rows of another, so a stage runs while anything feeds it.
      else if (needs.every((each) => this.endedAs(each, "empty", "unfed"))) this.standings.set(stage.name, "unfed");
    }
  }

  /** The fields of the run's record. `isOver`: no further stage will begin. */
  facts(isOver = false): Report {
    // A record has one input and one artifact. Those of the stage that it names as failed come last, and so count.
    const speakers = [...this.inOrder.filter(({ name }) => !this.is(name, "failed")), ...this.failed.reverse()];
    const tries = speakers.flatMap(({ name }) => this.tries.get(name) ?? []);
    if (!isLine(this.stages)) return { ...this.factsOfBranches(tries), stageStates: this.states(isOver) };
    const last = this.stages.findLast(({ name }) => this.is(name, "done", "empty"));
    return { ...runFacts(tries), ...(last && { lastStage: last.name }) };
  }

  /** An empty input in a record speaks for the whole run, and cannot be taken back. A branch's own becomes a note. */
  private factsOfBranches(tries: StageFacts[]): Report {
    const facts = runFacts(tries.map((each) => (this.is(each.stage.name, "empty") ? withEmptyNote(each) : each)));
    if (this.cameToNothing()) return { ...facts, input: { ...facts.input, rows: 0, emptyConfirmed: true } };
    const withInput = tries.filter(
      ({ stage, report: { input } }) =>
        !this.is(stage.name, "idle") && !input?.emptyConfirmed && (input?.rows !== 0 || this.is(stage.name, "failed")),
    );
    return { ...facts, input: runFacts(withInput.map((each) => ({ ...each, end: null }))).input, skippedBy: undefined };
  }

  private cameToNothing(): boolean {
    return this.stages.every((stage) => {
      if (this.is(stage.name, "idle", "unfed")) return true;
      if (isWriting(stage)) return false;
      const leadsOn = dependantsOf(this.stages, stage.name).length > 0;
      return this.is(stage.name, "empty") || (leadsOn && this.is(stage.name, "done", "reused"));
    });
  }

  private states(isOver: boolean): Report["stageStates"] {
    const waiting = this.stages.map(({ name }) => name).filter((name) => !this.standings.has(name));
    const awaited = new Set(withUpstream(this.stages, waiting));
    return Object.fromEntries(
      this.stages.flatMap(({ name }): [string, StageState][] => {
        const standing = this.standings.get(name);
        // Not before the end: the record of its start may never arrive, and it would pass for one that did not begin.
        if (!standing) return isOver ? [[name, "skipped"]] : [];
        // A resume that reused this condition would run the stage that it was still to leave out.
        return [[name, standing === "idle" && awaited.has(name) ? "skipped" : STATES[standing]]];
      }),
    );
  }

  private isReady({ name }: Stage): boolean {
    const hasEndedWell = (needed: string): boolean =>
      this.standings.has(needed) && !this.is(needed, "running", "failed");
    return !this.standings.has(name) && needsOf(this.stages, name).every(hasEndedWell);
  }

  /** In this run or, for a reused stage, in the one that ran it. */
  private endedAs(name: string, ...standings: (Standing | undefined)[]): boolean {
    return standings.includes(this.earlier.get(name) ?? this.standings.get(name));
  }

  private is(name: string, ...standings: (Standing | undefined)[]): boolean {
    return standings.includes(this.standings.get(name));
  }
}

function withEmptyNote(facts: StageFacts): StageFacts {
  const { stage, report } = facts;
  if (!report.input?.emptyConfirmed) return facts;
  const note = stageDid(stage, runSays("nothingToDo", { why: runSays("inputEmpty") }));
  return { ...facts, report: { ...report, notes: [...(report.notes ?? []), note] } };
}
