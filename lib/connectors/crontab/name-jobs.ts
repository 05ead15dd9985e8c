import { fieldErrors } from "@/lib/base/errors";
import { jobKey, jobName } from "@/lib/base/fields";
import type { CrontabJob } from "@/lib/protocol/crontab";
import type { Entry } from "./read-crontab";
import { splitInput, type Flaw } from "./read-lines";
import { suggestName } from "./suggest-name";

export interface Naming {
  /** Begins each name. */
  prefix?: string;
  /** Tells one host's lines from the same lines on another. */
  host?: string;
  /** The caller's, which stands for a host that is not named. */
  address?: string;
  /** A person's word on lines that were imported before: these are the same jobs, or they are not. */
  sameJobs?: boolean;
  /** A person's names, by line number. */
  names?: Record<string, string>;
}

export interface Existing {
  /** The keys of all jobs. */
  keys: Set<string>;
  /** The jobs that earlier imports made, by their lines' marks. */
  imported: Map<string, { job: string; hostMark?: string }[]>;
  /** Gives the same mark for the same text, and nothing of the text away. */
  markOf(text: string): string;
}

export interface Named extends Entry, Pick<CrontabJob, "name" | "status" | "renamable"> {
  mark: string;
  /** An earlier import, for any host, had the same line. */
  wasImported?: boolean;
}

function marksOf(entries: Entry[], prefix: string, { markOf }: Existing): string[] {
  const seen = new Map<string, number>();
  return entries.map(({ when, user, command }) => {
    const text = JSON.stringify([prefix, when, user, command.trimEnd()]);
    // Cron runs a line twice that is there twice.
    seen.set(text, (seen.get(text) ?? 0) + 1);
    return markOf(text + seen.get(text));
  });
}

/** Two hosts that shared a job by mistake would each run only the starts that the other missed. */
function knownJob(
  mark: string,
  { host, address = "", sameJobs }: Naming,
  { imported, markOf }: Existing,
): string | undefined {
  const earlier = sameJobs === false ? [] : (imported.get(mark) ?? []);
  const own = earlier.findLast(({ hostMark }) => (hostMark ? hostMark === markOf(host ?? address) : !host));
  return (own ?? (sameJobs ? earlier[0] : undefined))?.job;
}

/** A line gets an existing job only if an import of that same line made it, or the line itself names it. */
export function nameJobs(entries: Entry[], naming: Naming, existing: Existing): (Named | Flaw)[] {
  const { prefix = "", names = {} } = naming;
  const marks = marksOf(entries, prefix, existing);
  const taken = new Set(existing.keys);
  const take = (name: string): boolean => !taken.has(jobKey(name)) && Boolean(taken.add(jobKey(name)));
  const ofWrapped = new Set(entries.flatMap(({ wrapping }) => (wrapping ? jobKey(wrapping.name) : [])));

  const fresh = (entry: Entry, mark: string, name: string): Named => {
    return { ...entry, mark, name, status: "new", renamable: true, wasImported: existing.imported.has(mark) };
  };

  function settled(entry: Entry, mark: string): Named | Flaw | null {
    const { wrapping, schedule, line } = entry;
    if (wrapping) {
      // Any other options define the job at its first run, and a definition of ours would hold that run up.
      const isOurs = wrapping.isPlain && wrapping.cron === schedule?.cron && wrapping.timeZone === schedule?.timeZone;
      const isNew = isOurs && jobName.safeParse(wrapping.name).success && take(wrapping.name);
      return { ...entry, mark, name: wrapping.name, status: isNew ? "new" : "wrapped", renamable: false };
    }
    const known = knownJob(mark, naming, existing);
    // Two lines of one job would refuse each other's starts.
    if (known && !ofWrapped.has(jobKey(known)))
      return { ...entry, mark, name: known, status: "known", renamable: false };
    if (names[line] === undefined) return null;
    const { data: name, error } = jobName.safeParse(names[line]);
    if (error) return { line, code: "badName", detail: fieldErrors(error)[0]?.statement };
    if (ofWrapped.has(jobKey(name)) || !take(name)) return { line, code: "nameTaken" };
    return fresh(entry, mark, name);
  }

  function suggested(entry: Entry, mark: string): Named {
    const base = [prefix, suggestName(splitInput(entry.command).command)].filter(Boolean).join("-");
    let name = base;
    for (let count = 2; ofWrapped.has(jobKey(name)) || !take(name); count++) name = `${base}-${count}`;
    return fresh(entry, mark, name);
  }

  const first = entries.map((entry, at) => settled(entry, marks[at] ?? ""));
  return entries.map((entry, at) => first[at] ?? suggested(entry, marks[at] ?? ""));
}
