import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, renameSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { isWriting, stageIndex } from "@/lib/rules/decision/stages";
import type { HostJob } from "@/lib/runner/config/load-config";
import { folderName } from "@/lib/runner/config/names";
import { readOwnReports } from "@/lib/runner/probes/probe-files";
import { pointerFileOf, readJournalsIn, toRemember, withStandIn, type RunJournal } from "@/lib/runner/state/journal";
import { takeLock } from "@/lib/runner/state/lock";
import { jobFolder } from "@/lib/runner/state/period-folder";
import { hasLiveProcess } from "@/lib/runner/state/process-markers";
import { recollect, type Memory, type RemovedPeriod } from "@/lib/runner/state/removed-periods";
import { ifThere, listIfThere } from "@/lib/runner/system/files";

/** All that the runner puts in a period's folder. Release 0.1 kept the command there. */
const OWN_PARTS = ["command.json", "journal", "lock", "no-work", "output", "reports", "running", "work"];
/** A container that was killed leaves a lock that looks held. */
const UNSEEN_RUN_MS = 30 * 86_400_000;

/** One period's folder, on its way out. */
export class SettledFolder {
  readonly root: string;
  /** Those that it had when it was found, which the server is asked about. */
  readonly runIds: string[];
  private readonly journalNames: string[];
  private journals: RunJournal[] = [];
  release = (): void => undefined;

  constructor(
    private readonly job: HostJob,
    readonly name: string,
  ) {
    this.root = path.join(jobFolder(job), name);
    this.journalNames = this.list("journal");
    this.runIds = this.listRunIds();
  }

  get hasWork(): boolean {
    return this.list("work").length > 0;
  }

  hasJournalOf(runId: string): boolean {
    return this.journalNames.includes(`${runId}.jsonl`);
  }

  /** Takes the period's lock and keeps it, if nothing on this host still needs the folder. */
  claim(): boolean {
    if (!existsSync(this.root) || this.holdsUsersFiles()) return false;
    const lock = takeLock(path.join(this.root, "lock"), this.name, UNSEEN_RUN_MS);
    if ("heldFor" in lock) return false;
    this.release = lock.release;
    this.journals = readJournalsIn(this.root);
    const isUnsent = ({ runId, unsent, hasRejected }: RunJournal): boolean =>
      unsent.length > 0 || !!hasRejected || existsSync(pointerFileOf(jobFolder(this.job), runId));
    return (
      `${this.listRunIds()}` === `${this.runIds}` &&
      // Without its name, neither its runs nor its work could be remembered.
      (this.period !== undefined || (!this.hasWork && this.journals.every(({ entries }) => entries.length === 0))) &&
      !this.journals.some(isUnsent) &&
      !hasLiveProcess(path.join(this.root, "running"))
    );
  }

  toRemember(memories: Memory[]): RemovedPeriod | null {
    const { period } = this;
    if (period === undefined) return null;
    const journals = withStandIn(this.journals, this.job.name, recollect(memories, period).removed);
    return toRemember(journals, period, this.hasWork);
  }

  /** Takes it from its place in one step, so that nobody finds a part of it. Gives where it now is. */
  giveUp(): string {
    const place = `${this.root}.${randomBytes(4).toString("hex")}.removed`;
    renameSync(this.root, place);
    // The lock has gone with it, and its path may be another's by now.
    this.release = () => undefined;
    // A start that the lock refused in this last moment has written its record there.
    for (const name of listIfThere(path.join(place, "journal")).filter((each) => !this.journalNames.includes(each))) {
      mkdirSync(path.join(this.root, "journal"), { recursive: true });
      renameSync(path.join(place, "journal", name), path.join(this.root, "journal", name));
    }
    return place;
  }

  private get period(): string | undefined {
    const periods = this.journals.flatMap(({ entries }) => entries[0]?.record.period ?? []);
    return periods.find((period) => folderName(period) === this.name);
  }

  /** Something that a person has put there, or the result of a writing stage, which is more than its working files. */
  private holdsUsersFiles(): boolean {
    if (this.list("").some((part) => !OWN_PARTS.includes(part))) return true;
    if (!this.hasWork) return false;
    const { stages, directory } = this.job;
    const work = realpathSync(path.join(this.root, "work"));
    return readOwnReports({ reports: path.join(this.root, "reports") }, stages).some(({ stage, artifact }) => {
      const [{ location }, reporter] = [artifact, stages[stageIndex(stages, stage)]];
      if (typeof location !== "string" || (reporter && !isWriting(reporter))) return false;
      const file = location.startsWith("file:///") ? fileURLToPath(location) : location;
      const isInWork = (base: string): boolean =>
        `${ifThere(() => realpathSync(path.resolve(base, file)))}/`.startsWith(`${work}/`);
      return isInWork(directory) || isInWork(work);
    });
  }

  private listRunIds(): string[] {
    const names = [...this.list("journal"), ...this.list("running")];
    return [...new Set(names.map((name) => path.basename(name, ".jsonl")))];
  }

  private list(part: string): string[] {
    return listIfThere(path.join(this.root, part));
  }
}
