// GitHub lists a run's jobs under the names that it shows, and not under the IDs that `needs` uses.
import { groupBy } from "@/lib/base/collections";
import type { RunJob } from "./replies";
import type { FileJob } from "./workflow-file";

/** Where an expression stood. */
const ANY = "\0";
/** GitHub cuts a longer name, and ends it with three dots. */
const LONGEST_NAME = 100;

const patternOf = ({ title }: FileJob): string => title.replace(/\s*\$\{\{.*?\}\}\s*/gs, ANY);

const isSingle = (job: FileJob): boolean => !job.hasMatrix && !job.callsWorkflow;

function fits(name: string, pattern: string): boolean {
  const [first = "", ...others] = pattern.split(ANY);
  if (name.length >= LONGEST_NAME && name.endsWith("...") && first.startsWith(name.slice(0, -3))) return true;
  const last = others.pop();
  if (last === undefined || !name.startsWith(first)) return name === pattern;
  let from = first.length;
  for (const piece of others) {
    const at = name.indexOf(piece, from);
    if (at < 0) return name.length >= LONGEST_NAME;
    from = at + piece.length;
  }
  return name.slice(from).endsWith(last) || name.length >= LONGEST_NAME;
}

/** How many of the name's characters the job accounts for; -1 where the name cannot be one of its own. */
function likeness(name: string, job: FileJob): number {
  const own = patternOf(job);
  const patterns = [own, job.hasMatrix && `${own} (${ANY}`, job.callsWorkflow && `${own} / ${ANY}`];
  const fitting = patterns.flatMap((each) => (each && fits(name, each) ? each.replaceAll(ANY, "").length : []));
  return name === job.title ? Infinity : Math.max(-1, ...fitting);
}

/**
 * The run's jobs by their stages. Null where any of them is in doubt: it fits two equally well or none, a plain job has
 * two, or a run that has ended has none for one of the file's.
 */
export function matchJobs(fileJobs: FileJob[], runJobs: RunJob[], hasEnded: boolean): Map<string, RunJob[]> | null {
  const byStage = groupBy(runJobs, ({ name }) => {
    const scores = fileJobs.map((job) => likeness(name, job));
    const best = Math.max(0, ...scores);
    return scores.indexOf(best) === scores.lastIndexOf(best) ? (fileJobs[scores.indexOf(best)]?.name ?? "") : "";
  });
  const isSound = (job: FileJob): boolean => {
    const count = byStage.get(job.name)?.length ?? 0;
    return count === 1 || (count === 0 ? !hasEnded : !isSingle(job));
  };
  return !byStage.has("") && fileJobs.every(isSound) ? byStage : null;
}

/** Two jobs that GitHub would list under the same name. */
export function lookAlikes(fileJobs: FileJob[]): string[] | undefined {
  return [...groupBy(fileJobs, patternOf).values()]
    .find((alike) => alike.length > 1 && (alike.some((job) => patternOf(job).includes(ANY)) || alike.every(isSingle)))
    ?.map(({ name }) => name);
}
