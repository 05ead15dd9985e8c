import { hostname } from "node:os";
import { joinPhrases, type Phrase, type Statement } from "@/lib/base/statement";
import type { LeaseLoss } from "@/lib/rules/decision/lease";
import type { Report, StartRefusal } from "@/lib/rules/decision/report";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { Host } from "@/lib/runner/config/host";
import { bareStages } from "@/lib/runner/config/stage-lists";
import type { RunName, RunRecord, Refusal } from "@/lib/runner/state/journal";
import type { StoredJob } from "@/lib/runner/state/period-folder";
import { causeOf, phraseOf } from "@/lib/runner/system/cause-of";
import { runSays } from "@/lib/runner/system/run-says";
import type { ItemSender } from "./item-sender";
import { RecordSender } from "./record-sender";
import type { Ending, RunOutcome } from "./run-outcome";

/** The server's time as far as this host knows it, so that a wrong clock here does not make a live run look silent. */
class ServerClock {
  private offsetMs = 0;
  private last = 0;

  /** Takes the time from an answer that has just come. */
  set(serverTime: string | null | undefined): void {
    if (serverTime) this.offsetMs = Date.parse(serverTime) - Date.now();
  }

  /** Records are ordered by this time, so it moves forward even if the clock does not. */
  next(): string {
    this.last = Math.max(Date.now() + this.offsetMs, this.last + 1);
    return new Date(this.last).toISOString();
  }
}

const LONGEST_HEARTBEAT_SECONDS = 60;
const HEARTBEATS_PER_SILENCE = 4;

const LOSSES = { replaced: "lostToResume", closed: "lostToClosure", other_run: "lostToOtherRun" } as const;

export const lostBecause = (cause: LeaseLoss): Statement => runSays(LOSSES[cause]);

/** On what terms a run goes ahead. */
export interface RunTerms {
  /** The server's time when it allowed the run; null if it was out of reach. */
  allowedAt: string | null;
  /** Why it may not write without the server's yes; null if the journal is enough. */
  needsServer: Statement | null;
  /** Why it may not write at all. */
  held?: Phrase;
  /** When the command is to have started, by `performance.now()`, whatever the server does. */
  startBy?: number;
}

/** Records one run. Each record holds all that is known, so a lost one costs nothing once the next arrives. */
export class RunReporter {
  private readonly clock = new ServerClock();
  private readonly sender: RecordSender;
  private readonly startedAt: string;
  private known: Report = { status: "running" };
  private lastKept = "";
  private heartbeat?: NodeJS.Timeout;
  private beating = false;
  private barred: Phrase | undefined;
  private startBy: number | undefined;
  private readonly stages: Report["stages"];

  constructor(
    private readonly host: Host,
    job: StoredJob & { stages: Stage[] },
    private readonly name: RunName,
    private readonly terms: RunTerms,
  ) {
    this.sender = new RecordSender(host, job, name, terms.allowedAt === null);
    this.clock.set(terms.allowedAt);
    this.startedAt = this.clock.next();
    this.barred = terms.held;
    this.startBy = terms.startBy;
    this.stages = bareStages(job.stages);
  }

  get items(): ItemSender {
    return this.sender.items;
  }

  learn(facts: Report): void {
    this.known = { ...this.known, ...facts };
  }

  /** Journals what is new, and sends it without waiting. */
  offer(): void {
    if (this.known.status !== "running") return;
    if (JSON.stringify(this.known) !== this.lastKept) this.keep();
    // A held run that showed as running would cost another host's run its lease.
    if (!this.terms.held) this.sender.sendInBackground();
  }

  /** Records that a stage is next. Null if it may start; else why not, to follow "was not started: ". */
  async mayStart(stage: Stage): Promise<Phrase | null> {
    const { startBy } = this;
    this.startBy = undefined;
    if (!isWriting(stage)) {
      this.offer();
      return null;
    }
    if (this.barred) return this.barred;

    const { record } = this.keep();
    const { needsServer } = this.terms;
    try {
      const asked = needsServer ? this.sender.renew(record, "needed") : this.sender.renew(record, "brief", startBy);
      const { held, cause, now } = await asked;
      this.clock.set(now);
      if (!held) this.barred = lostBecause(cause ?? "other_run");
      return this.barred ?? null;
    } catch (error) {
      // Only the server's own no stops a job. A refused token or a stranger's answer is an outage like any other.
      return needsServer && joinPhrases([needsServer, phraseOf(error)]);
    }
  }

  startHeartbeat(silenceSeconds: number): void {
    const seconds = Math.min(LONGEST_HEARTBEAT_SECONDS, silenceSeconds / HEARTBEATS_PER_SILENCE);
    if (!this.terms.held) this.heartbeat = setInterval(() => void this.beat(), seconds * 1000);
  }

  /** Writes the last record. `onKept` is called as soon as the journal has had its turn. */
  async finish(ending: Ending, onKept?: () => void): Promise<RunOutcome> {
    clearInterval(this.heartbeat);
    // These two are for the command line alone.
    this.learn({ ...ending, signal: undefined, ownExitCode: undefined } as Report);
    const { fault } = this.keep();
    onKept?.();
    const unreported = await this.sender.close(fault ? "lastResort" : "brief").then(() => null, causeOf);
    const stop = ending.status === "succeeded" ? null : (ending.reason ?? "The run gave no reason.");
    return { ...this.name, stop, refused: null, ending, unreported, journaled: !fault };
  }

  /** Ends a start that this host has refused. */
  async refuse(refusal: Refusal, how: Pick<StartRefusal, "by" | "emptiedOutputOf">): Promise<RunOutcome> {
    const { cause, period, message } = refusal;
    const outcome = await this.finish({ status: "refused", reason: message, refusal: { cause, period, ...how } });
    return { ...outcome, refused: refusal };
  }

  /** The server has recorded its own refusal. The journal keeps it for a start that cannot ask. */
  noteRefusal(refusal: Refusal): RunOutcome {
    const ending: Ending = { status: "refused", reason: refusal.message };
    const { journal } = this.sender;
    this.learn(ending);
    const fault = journal.write({ number: 1, record: this.snapshot(), settled: [1], refusal });
    journal.close();
    return { ...this.name, stop: refusal.message, refused: refusal, ending, unreported: null, journaled: !fault };
  }

  /** Not journaled: one that comes late says nothing. */
  private async beat(): Promise<void> {
    if (this.beating) return;
    this.beating = true;
    const answer = await this.sender.renew(this.snapshot(), "background").catch(() => null);
    this.beating = false;
    this.clock.set(answer?.now);
    if (answer) this.sender.sendInBackground();
  }

  private keep(): { record: RunRecord; fault: string | null } {
    const record = this.snapshot();
    this.lastKept = JSON.stringify(this.known);
    return { record, fault: this.sender.add(record) };
  }

  private snapshot(): RunRecord {
    // With a start time that the lease's record lacks, a refusal would be read as that of another run.
    const asRun = this.known.status === "refused" ? {} : { startedAt: this.startedAt, stages: this.stages };
    return { ...this.name, ...this.known, host: hostname(), ...asRun, lastSeenAt: this.clock.next() };
  }
}
