// What GitHub Actions does with workflow files, as far as the scenarios need it. It shares no code with the connector.
import { createHash } from "node:crypto";
import { parse } from "yaml";

export interface Repository {
  id: number;
  fullName: string;
  archived: boolean;
  pushedAt: number;
  /** The files of each commit, oldest first. */
  commits: { sha: string; files: Record<string, string> }[];
}

export interface Workflow {
  id: number;
  repository: Repository;
  name: string;
  path: string;
  state: string;
}

export interface Job {
  id: number;
  /** Its ID in the file, which the API does not give. */
  key: string;
  name: string;
  status: string;
  conclusion: string | null;
  isTolerated: boolean;
  startedAt: number;
  completedAt: number;
}

export interface Attempt {
  status: string;
  conclusion: string | null;
  startedAt: number;
  updatedAt: number;
  actor: string;
  jobs: Job[];
}

export interface Run {
  id: number;
  number: number;
  workflow: Workflow;
  event: string;
  branch: string;
  sha: string;
  title: string;
  inputs: Record<string, string>;
  createdAt: number;
  attempts: Attempt[];
}

const SECOND = 1000;
export const shaOf = (text: string) => createHash("sha1").update(text).digest("hex");
export const hasStopped = ({ conclusion }: Job) => conclusion !== "success" && conclusion !== "skipped";

export type Actions = ReturnType<typeof playActions>;

export function playActions(clock: () => number) {
  const now = () => Math.floor(clock() / SECOND) * SECOND;
  let lastId = 9_000_000_000;
  const repositories: Repository[] = [];
  const workflows: Workflow[] = [];
  const runs: Run[] = [];
  /** By a job's name, how it ends from now on. Any other succeeds. */
  const broken = new Map<string, string>();
  /** The name of each job that has done its work, each time that it has. */
  const effects: string[] = [];
  const held = new Map<Attempt, () => void>();
  const state = { holds: false };

  function repository(fullName: string): Repository {
    const known = repositories.find((each) => each.fullName === fullName);
    if (known) return known;
    const commits = [{ sha: shaOf(fullName), files: { "README.md": "" } }];
    repositories.push({ id: ++lastId, fullName, archived: false, pushedAt: now(), commits });
    return repositories.at(-1)!;
  }

  /** Commits a workflow's file to the default branch. Null deletes it. */
  function push(fullName: string, file: string, text: string | null): Workflow {
    const [into, path] = [repository(fullName), `.github/workflows/${file}`];
    const others = Object.fromEntries(Object.entries(into.commits.at(-1)!.files).filter(([each]) => each !== path));
    into.commits.push({ sha: shaOf(String(++lastId)), files: text === null ? others : { ...others, [path]: text } });
    into.pushedAt = Math.max(now(), into.pushedAt + SECOND);
    const known = workflows.find((each) => each.repository === into && each.path === path);
    if (known) return known;
    workflows.push({ id: ++lastId, repository: into, name: parse(text!).name ?? path, path, state: "active" });
    return workflows.at(-1)!;
  }

  const fileAt = ({ commits }: Repository, sha: string, path: string) =>
    parse(commits.find((commit) => commit.sha === sha)!.files[path]!);

  /** The names under which one job of a file runs: one for each leg of its matrix, and each job that it calls. */
  function namesOf(run: Run, key: string, job: any): string[] {
    const title: string = job.name ?? key;
    const legs = (Object.values(job.strategy?.matrix ?? {})[0] as string[] | undefined)?.map((value) =>
      title.includes("${{") ? title.replace(/\$\{\{.*?\}\}/, value) : `${title} (${value})`,
    );
    const called = job.uses && Object.keys(fileAt(run.workflow.repository, run.sha, job.uses.slice(2)).jobs);
    return (legs ?? [title]).flatMap((name) => called?.map((each: string) => `${name} / ${each}`) ?? name);
  }

  /** Runs the jobs that `again` picks and all that depend on them, and copies the others from the last attempt. */
  function play(run: Run, startedAt: number, last: Job[] | undefined, again: (job: Job) => boolean): Job[] {
    const jobs: Job[] = [];
    const [rerun, troubled] = [new Set<string>(), new Set<string>()];
    for (const [key, job] of Object.entries<any>(fileAt(run.workflow.repository, run.sha, run.workflow.path).jobs)) {
      const needs: string[] = [job.needs ?? []].flat();
      const needed = jobs.filter((each) => needs.includes(each.key));
      const before = last?.filter((each) => each.key === key) ?? [];
      const isWhole = !last || needs.some((each) => rerun.has(each));
      const isTroubled = needs.some((each) => troubled.has(each));
      const allowed: Record<string, boolean> = { "always()": true, "failure()": isTroubled, false: false };
      const mayRun = allowed[job.if] ?? (!isTroubled && needed.every(({ conclusion }) => conclusion !== "skipped"));
      const at = Math.max(startedAt, ...needed.map(({ completedAt }) => completedAt));
      for (const name of mayRun ? namesOf(run, key, job) : [job.name ?? key]) {
        const earlier = before.find((each) => each.name === name);
        if (!isWhole && earlier && !again(earlier)) {
          jobs.push({ ...earlier, id: ++lastId });
          continue;
        }
        rerun.add(key);
        const conclusion = mayRun ? (broken.get(name) ?? "success") : "skipped";
        if (conclusion === "success") effects.push(name);
        const times = { startedAt: at, completedAt: mayRun ? at + SECOND : at };
        const isTolerated = job["continue-on-error"] === true;
        jobs.push({ id: ++lastId, key, name, status: "completed", conclusion, isTolerated, ...times });
      }
      if (isTroubled || jobs.some((each) => each.key === key && hasStopped(each) && !each.isTolerated))
        troubled.add(key);
    }
    return jobs;
  }

  function attempt(run: Run, actor: string, again: (job: Job) => boolean = () => true): void {
    const last = run.attempts.at(-1);
    const startedAt = last ? Math.max(now(), last.updatedAt) : run.createdAt;
    const made: Attempt = { status: "queued", conclusion: null, startedAt, updatedAt: startedAt, actor, jobs: [] };
    run.attempts.push(made);
    const finish = () => {
      const jobs = play(run, startedAt, last?.jobs, again);
      const counted = jobs.filter(({ isTolerated }) => !isTolerated).map(({ conclusion }) => conclusion);
      const worst = ["failure", "timed_out", "cancelled"].find((each) => counted.includes(each));
      const conclusion = worst ?? (jobs.every((job) => job.conclusion === "skipped") ? "skipped" : "success");
      const updatedAt = Math.max(...jobs.map(({ completedAt }) => completedAt));
      Object.assign(made, { status: "completed", conclusion, updatedAt, jobs });
    };
    if (state.holds) held.set(made, finish);
    else finish();
  }

  function start(workflow: Workflow, more: Partial<Pick<Run, "event" | "branch" | "inputs" | "createdAt">> = {}): Run {
    const { sha } = workflow.repository.commits.at(-1)!;
    const runName: string = fileAt(workflow.repository, sha, workflow.path)["run-name"] ?? workflow.name;
    const run: Run = {
      id: ++lastId,
      number: (runs.findLast((each) => each.workflow === workflow)?.number ?? 0) + 1,
      workflow,
      event: "schedule",
      branch: "main",
      sha,
      title: runName.replace(/\$\{\{ inputs\.(\w+) \}\}/g, (_, name) => more.inputs?.[name] ?? "").trim(),
      inputs: {},
      createdAt: now(),
      attempts: [],
      ...more,
    };
    runs.push(run);
    attempt(run, "maintainer");
    return run;
  }

  return {
    repositories,
    workflows,
    runs,
    broken,
    effects,
    repository,
    push,
    start,
    attempt,
    fileAt,
    /** From now on attempts stay queued. */
    hold: () => void (state.holds = true),
    release() {
      state.holds = false;
      for (const finish of held.values()) finish();
      held.clear();
    },
  };
}
