// GitHub lists a run's jobs under the names that it shows, and not under the IDs that `needs` uses.
import { groupBy } from "@/lib/base/collections";
import type { RunJob } from "./replies";
import type { FileJob } from "./workflow-file";

/** Where an expression stood. */
const ANY = "\0";
/** GitHub cuts a longer name, and ends it with three dots. */
const LONGEST_NAME = 100;

const patternOf = (title: string): string => title.replace(/\$\{\{.*?\}\}/gs, ANY);

function fits(name: string, pattern: string): boolean {
  const [first = "", ...others] = pattern.split(ANY);
  const isCut = name.length >= LONGEST_NAME && name.includes("...");
  if (isCut && first.startsWith(name.slice(0, name.lastIndexOf("...")))) return true;
  const last = others.pop();
  if (last === undefined || !name.startsWith(first)) return name === pattern || name === first.trimEnd();
  let from = first.length;
  for (const piece of others) {
    const at = name.indexOf(piece, from);
    if (at < 0) return isCut;
    from = at + piece.length;
  }
  return isCut || name.slice(from).endsWith(last);
}

/** A leg has its values after the name, and a called job its own name. */
function isListedAs(name: string, job: FileJob, title: string): boolean {
  const own = patternOf(title);
  const patterns = [own, job.hasMatrix && `${own} (${ANY}`, job.callsWorkflow && `${own} / ${ANY}`];
  return patterns.some((each) => each && fits(name, each));
}

/** The file's jobs that this may be. A job that was skipped is listed with its expressions as they are written. */
function candidatesFor(name: string, fileJobs: FileJob[]): FileJob[] {
  const exact = fileJobs.filter(({ title }) => title === name);
  if (exact.length > 0) return exact;
  const fitting = fileJobs.filter((job) => isListedAs(name, job, job.title));
  if (fitting.length < 2) return fitting;
  return fitting.filter((job) => job.legTitles.some((title) => isListedAs(name, job, title)));
}

/**
 * The run's jobs by their stages. Null where any of them is in doubt: it fits two or none, a plain job has two, or a
 * run that has ended has none for one of the file's.
 */
export function matchJobs(fileJobs: FileJob[], runJobs: RunJob[], hasEnded: boolean): Map<string, RunJob[]> | null {
  const byStage = groupBy(runJobs, ({ name }) => {
    const [only, other] = candidatesFor(name, fileJobs);
    return only && !other ? only.name : "";
  });
  const isSound = ({ name, hasMatrix, callsWorkflow }: FileJob): boolean => {
    const count = byStage.get(name)?.length ?? 0;
    return count === 1 || (count === 0 ? !hasEnded : hasMatrix || callsWorkflow);
  };
  return !byStage.has("") && fileJobs.every(isSound) ? byStage : null;
}

/** Jobs whose names will not tell them apart, so that a person learns of it before a run fails. */
export function lookAlikes(fileJobs: FileJob[]): string[] | undefined {
  for (const { title, legTitles, hasMatrix, callsWorkflow } of fileJobs) {
    const own = patternOf(legTitles[0] ?? title).replaceAll(ANY, "…");
    const name = `${own}${hasMatrix && own === title ? " (…)" : ""}${callsWorkflow ? " / …" : ""}`;
    const alike = candidatesFor(name, fileJobs);
    if (alike.length > 1) return alike.map((job) => job.name);
  }
  return undefined;
}
