import { appendFileSync, readFileSync, statSync } from "node:fs";
import { asReason, joinPhrases, type Phrase, type Statement } from "@/lib/base/statement";
import { DEFAULT_KEY, type Effect, type Report } from "@/lib/rules/decision/report";
import { isWriting, stageIndex, type Stage } from "@/lib/rules/decision/stages";
import type { OutputReader } from "@/lib/runner/ai/output-reader";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { RunReporter } from "@/lib/runner/reporting/run-reporter";
import { readExit, type LineEnd } from "@/lib/runner/stages/read-exit";
import { beginStageItems, completeReport, workFolderFacts, type RunPlan } from "@/lib/runner/stages/run-plan";
import { runFacts, stageEffects, stopReason, type StageFacts } from "@/lib/runner/stages/stage-outcome";
import type { StageReport } from "@/lib/runner/stages/stage-report";
import { StatedError, phraseOf } from "@/lib/runner/system/cause-of";
import { notStartedBecause, type CommandEnd } from "@/lib/runner/system/run-command";
import { runSays, stageDid } from "@/lib/runner/system/run-says";
import type { StageAnswer } from "./stage-socket";

const CLEAN_END: CommandEnd = { how: "exited", code: 0 };
const NOTHING_SAID: StageReport = { effects: [] };

/** What the runner itself knows of a command that has ended. */
interface AfterExit {
  line?: LineEnd;
  notes?: Statement[];
  /** Why its exit code is no proof. It completes a sentence that starts with the stage's name. */
  unfollowed?: Statement;
}

/** Follows one command through the stages that it marks, and keeps the run's record up to date. One call at a time. */
export class StageTracker {
  /** Set once the run cannot go on. */
  private stop: Report | null = null;
  private readonly ended: StageFacts[] = [];
  private readonly first: number;
  private position: number;
  private hasMarked = false;
  /** A resume has not come to its first stage until the command marks it. */
  private isSkipping: boolean;
  private lastNews = NOTHING_SAID;

  constructor(
    private readonly plan: RunPlan,
    private readonly reporter: RunReporter,
    private readonly report: MarkedReport,
    private readonly reader: OutputReader | null,
  ) {
    this.first = this.position = plan.job.wrapped?.skips ? plan.reused.length : 0;
    this.isSkipping = this.first > 0;
  }

  get stage(): StageConfig {
    return this.plan.job.stages[this.position] as StageConfig;
  }

  /** It counts on the command to ask before each stage, and to leave out those that are done. */
  get needsMarks(): boolean {
    return this.first > 0;
  }

  /** Whether the present stage is on record and may begin. A command that cannot ask is asked for up to its first write. */
  async begin(canAsk = true): Promise<boolean> {
    this.report.mark(this.stage.name);
    if (this.isSkipping) this.plan.items?.skipStage(this.plan.job.stages[0] as StageConfig);
    else beginStageItems(this.plan, this.stage, this.report.file);
    // For an external stage, this is what sets its effect to unknown.
    this.learn(NOTHING_SAID);
    const why = await this.reporter.mayStart((!canAsk && this.plan.job.stages.find(isWriting)) || this.stage);
    if (why) this.close(NOTHING_SAID, notStartedBecause(why));
    return !why;
  }

  async passOnNews(): Promise<void> {
    const report = await this.report.read(false);
    if (this.stop || report === this.lastNews || this.report.isEmpty) return;
    this.lastNews = report;
    this.learn(report);
    this.reporter.offer();
  }

  /** Null where the command must not go on. */
  async mark(name: string): Promise<StageAnswer | null> {
    if (this.stop) return null;
    const { stages, wrapped } = this.plan.job;
    const wanted = stageIndex(stages, name);
    this.hasMarked = true;
    if (wanted === this.position) {
      if (this.isSkipping) beginStageItems(this.plan, this.stage, this.report.file);
      this.isSkipping = false;
      return "go";
    }
    if (wanted >= 0 && wanted < this.first) {
      if (this.isSkipping) this.plan.items?.skipStage(stages[wanted] as StageConfig);
      return "skip";
    }

    const said = await this.report.read(true);
    if (wrapped?.skips && wanted > this.position && isNothingToDo(said)) return "skip";
    const report = await completeReport(this.plan, said, CLEAN_END);
    if (this.isSkipping || wanted !== this.position + 1) {
      const why = runSays(wanted < 0 ? "unknownStage" : "stageOutOfOrder", { stage: name });
      this.close(report, { how: "cut_short", cause: runSays("ended", { why }) });
      this.doubt(stages.slice(this.position + 1, Math.max(wanted, 0)));
      return null;
    }
    if (!this.close(report, CLEAN_END, this.reader?.soFar().faults)) return null;
    this.position = wanted;
    return (await this.begin()) ? "go" : null;
  }

  /** The run's last word, once the command has ended. */
  async finish(ownEnd: CommandEnd, { line, notes = [], unfollowed }: AfterExit = {}): Promise<Report> {
    if (this.stop) return this.stop;
    const said = await completeReport(this.plan, await this.report.read(true), ownEnd);
    const read = readExit(this.plan, this.stage, said, ownEnd, line);
    const { end } = read;
    const report = notes.length ? { ...read.report, notes: [...(read.report.notes ?? []), ...notes] } : read.report;
    const later = this.plan.job.stages.slice(this.position + 1);
    const isClean = end.how === "exited" && end.code === 0;
    const unreached = isNothingToDo(report) ? undefined : this.isSkipping ? this.stage : later[0];
    const early = isClean && unreached ? runSays("neverAnnounced", { stage: unreached.name }) : undefined;

    const hasWorked = end.how !== "never_started" && end.how !== "nothing_to_do";
    const ofAgent = hasWorked && !unfollowed ? (this.reader?.finish().faults ?? []) : [];
    const own = hasWorked ? (unfollowed ?? early) : undefined;
    if (this.close(report, end, ofAgent.length > 0 || !own ? ofAgent : [own])) return { status: "succeeded" };
    // It may have done them without saying so, as when `resumegate` is not on cron's PATH.
    if (early || (hasWorked && (unfollowed || !this.hasMarked))) this.doubt(later);
    return this.stop ?? {};
  }

  /** Ends the present stage, and says whether it finished. */
  private close(report: StageReport, end: CommandEnd, faults: Phrase[] = []): boolean {
    const { stage } = this;
    this.ended.push({ stage, report, end });
    this.learn();
    const reason = joinPhrases([
      stopReason(stage, this.plan.period, report, end),
      ...faults.map((fault) => stageDid(stage, fault)),
    ]);
    if (reason) this.stop = { status: "failed", failedStage: stage.name, ...asReason(reason) };
    else if (end.how !== "nothing_to_do") this.reporter.learn({ lastStage: stage.name });
    return !reason;
  }

  private doubt(stages: Stage[]): void {
    const unknown = (stage: Stage): Effect[] => stageEffects({ ...stage, kind: "external" }, NOTHING_SAID, null);
    const doubted = stages.filter(isWriting).flatMap(unknown);
    if (doubted.length) this.reporter.learn({ effects: [...(runFacts(this.ended).effects ?? []), ...doubted] });
  }

  private learn(running?: StageReport): void {
    const stages = running ? [...this.ended, { stage: this.stage, report: running, end: null }] : this.ended;
    const told = runFacts(this.plan.job.stages.length === 1 ? stages.map(asWholeCommand) : stages);
    const facts = { ...told, ...workFolderFacts(this.plan) };
    const agentsCost = this.reader?.soFar().costUsd;
    this.reporter.learn(agentsCost === undefined ? facts : { ...facts, costUsd: (facts.costUsd ?? 0) + agentsCost });
  }
}

const EFFECT_NOTES = { confirmed: "noteConfirmed", not_done: "noteNotDone", unknown: "noteUnknown" } as const;

function isNothingToDo({ input }: StageReport): boolean {
  return input?.emptyConfirmed === true;
}

/**
 * A command with no stages may have saved before its message was refused, so no effect speaks for all of it. One with no key
 * becomes a note. Those with a key are items, and the command as a whole is confirmed only by its clean end.
 */
function asWholeCommand(facts: StageFacts): StageFacts {
  const { stage, report, end } = facts;
  if (stage.kind !== "save") return facts;
  const effects = report.effects.filter(({ key }) => key !== DEFAULT_KEY);
  const told = report.effects
    .filter(({ key }) => key === DEFAULT_KEY)
    .map(({ state, ref }) => runSays(EFFECT_NOTES[state], { ref: ref ? ` (${ref})` : "" }));
  const said = { ...report, effects, items: undefined, notes: [...(report.notes ?? []), ...told] };
  if (effects.length === 0) return { ...facts, report: said };
  const items = { effect: report.items?.fault ? "unknown" : "confirmed" } as const;
  return { stage: { ...stage, kind: "external" }, report: { ...said, items }, end };
}

const MOST_BYTES = 1024 * 1024;
const MARK = /^\{"stage":.*\n/;

/** The one report file of a wrapped command. What follows the last mark belongs to the stage that is running. */
export class MarkedReport {
  private stageStart = 0;
  private lastRead: Buffer = Buffer.alloc(0);
  private report: StageReport = { effects: [] };

  constructor(readonly file: string) {}

  get isEmpty(): boolean {
    return !this.lastRead.toString().replace(MARK, "");
  }

  /** The same object as before, if there is no news. Call it with `ended` before a mark. */
  async read(ended: boolean): Promise<StageReport> {
    try {
      if (statSync(this.file).size > MOST_BYTES) throw new StatedError(runSays("reportTooLarge"));
      // Counted in bytes: text that is not UTF-8 changes its length when it is decoded.
      const bytes = readFileSync(this.file).subarray(this.stageStart);
      const lines = ended ? bytes : bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
      if (lines.equals(this.lastRead)) return this.report;
      this.lastRead = lines;
      if (this.isEmpty) return this.report;
      // Most commands say nothing, and need not wait for the schema library to load.
      this.report = (await import("@/lib/runner/stages/stage-report")).addLines(this.report, lines.toString());
    } catch (error) {
      if (ended) this.report = { flaw: phraseOf(error), ...this.report };
    }
    return this.report;
  }

  mark(stage: string): void {
    try {
      appendFileSync(this.file, `${JSON.stringify({ stage })}\n`);
    } catch {
      // Only a probe reads the mark, and a full disk shows in the stage's own report.
    }
    this.stageStart += this.lastRead.length;
    this.lastRead = Buffer.alloc(0);
    this.report = { effects: [] };
  }
}
