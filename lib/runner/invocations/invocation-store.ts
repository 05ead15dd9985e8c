import { mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { jobFolder, type StoredJob } from "@/lib/runner/state/period-folder";
import { bestEffort, listIfThere, readLines, replaceFile } from "@/lib/runner/system/durable-files";
import { changedVariables, withHistory, type Invocation } from "./invocation";

// One file for each start, which only this user can read. It is written before the start knows its period, so that a
// runner which is killed after its lease has left it. Its number gives the order, whatever the clock did.

const NAME = /^(\d{10})-(.+)\.json$/;
const MOST_NAMED = 1000;
const MOST_COMPARED = 20;
const MOST_VARIABLES = 50;

export class InvocationStore {
  private readonly folder: string;

  constructor(job: StoredJob) {
    this.folder = path.join(jobFolder(job), "invocations");
  }

  latest(): Invocation | null {
    return this.read(this.list().at(-1)?.name);
  }

  /** That of the first of these runs that has one. */
  find(runIds: string[]): Invocation | null {
    const names = new Map(this.list().map(({ runId, name }) => [runId, name]));
    return this.read(runIds.map((runId) => names.get(runId)).find(Boolean));
  }

  /** Adds a start, or brings its input and output up to date. It throws if the disk does not take it. */
  keep(start: Omit<Invocation, "recent">): void {
    const files = this.list();
    const known = files.find(({ runId }) => runId === start.runId)?.name;
    const name = known ?? `${String((files.at(-1)?.number ?? 0) + 1).padStart(10, "0")}-${start.runId}.json`;
    const kept = this.read(known);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const invocation = kept ? { ...kept, ...start } : withHistory(start, this.read(files.at(-1)?.name));
    replaceFile(path.join(this.folder, name), JSON.stringify(invocation));
  }

  /** The other starts that are kept. The latest few come with the names of the variables that differ in this one. */
  compareWith({ runId: ownId, env }: Pick<Invocation, "runId" | "env">): [runId: string, changed: string[]][] {
    const others = this.list().filter(({ runId }) => runId !== ownId);
    return others.slice(-MOST_NAMED).map(({ runId, name }, index, { length }) => {
      const other = index < length - MOST_COMPARED ? null : this.read(name);
      const changed = other ? changedVariables(other.env, env) : [];
      return [runId, changed.filter((variable) => /^[\w.-]{1,200}$/.test(variable)).slice(0, MOST_VARIABLES)];
    });
  }

  /** The latest start stays: a period that never started borrows it. */
  forget(runIds: string[]): void {
    bestEffort(() => {
      for (const { runId, name } of this.list().slice(0, -1))
        if (runIds.includes(runId)) rmSync(path.join(this.folder, name), { force: true });
    });
  }

  private list(): { name: string; number: number; runId: string }[] {
    return listIfThere(this.folder).flatMap((name) => {
      const [, number, runId] = NAME.exec(name) ?? [];
      return runId ? { name, number: Number(number), runId } : [];
    });
  }

  private read(name: string | undefined): Invocation | null {
    return (name && readLines<Invocation>(path.join(this.folder, name))[0]) || null;
  }
}
