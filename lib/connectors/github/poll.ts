import type { Statement } from "@/lib/base/statement";
import { SourceFault, type Poll, type PolledJob, type Reading } from "@/lib/core/sources/connector";
import { DAY, MINUTE } from "@/lib/rules/schedule/wall-clock";
import { Api, Unreadable } from "./api";
import { describeJob } from "./describe-job";
import { searchOlderRuns, type Search, type WorkflowAddress } from "./find-runs";
import {
  findRepositories,
  listWorkflows,
  orNoted,
  readWorkflowFiles,
  requireContents,
  type OnUnreadable,
} from "./find-workflows";
import { readRuns, type RunsSeen } from "./read-runs";
import type { Repository, Run, Workflow } from "./replies";
import { say } from "./say";
import type { GithubSettings } from "./settings";
import type { WorkflowFile } from "./workflow-file";

const SEARCH_EVERY_MS = 10 * MINUTE;
/** So the search for reruns of old runs costs at most 480 requests an hour, however many workflows there are. */
const SEARCH_PAGES_PER_READING = 4;

interface Watched {
  repositoryId: number;
  address: WorkflowAddress;
  workflow: Workflow;
  seen: RunsSeen;
  /** Set while it has runs that can be rerun, and that are not among its newest. */
  search?: { dueAt: number; at?: Search };
}

export interface Cursor {
  /** By the workflow's ID. */
  workflows: Record<string, Watched>;
  /** By ID, the repositories that had no scheduled workflow, and how they stood then. */
  quiet: Record<string, string>;
}

interface Context {
  api: Api;
  /** Becomes the next one as the reading goes on. */
  cursor: Cursor;
  older: Map<number, Run[]>;
  stored: Poll<GithubSettings, Cursor>["stored"];
  onUnreadable: OnUnreadable;
  now: number;
}

/** Goes on with the searches that are due, longest due first. */
async function searchOlder(
  { api, cursor, older, onUnreadable, now }: Context,
  repositories: Repository[],
): Promise<void> {
  const searches = Object.values(cursor.workflows).flatMap(({ repositoryId, address, search }) =>
    search && repositories.some(({ id }) => id === repositoryId) ? { address, search } : [],
  );
  for (let pages = 0; pages < SEARCH_PAGES_PER_READING; pages++) {
    const [first] = searches.sort((a, b) => a.search.dueAt - b.search.dueAt);
    if (!first || first.search.dueAt > now) return;
    const { address, search } = first;
    const found = await orNoted(address.repository, onUnreadable, () =>
      searchOlderRuns(api, address, search.at ?? { event: 0 }, now),
    );
    const rerun = found?.runs.filter(({ run_attempt }) => run_attempt > 1) ?? [];
    older.set(address.workflow, [...(older.get(address.workflow) ?? []), ...rerun]);
    search.at = found?.next;
    if (!search.at) search.dueAt = now + SEARCH_EVERY_MS;
  }
}

async function readWorkflow(
  { api, cursor, older, stored, now }: Context,
  repository: Repository,
  workflow: Workflow,
  file: WorkflowFile,
): Promise<PolledJob> {
  const before = cursor.workflows[workflow.id];
  const job = describeJob(repository, workflow, file, { isNew: !before, now });
  const address = { repository: repository.full_name, workflow: workflow.id };
  const { records, seen, needsSearch } = await readRuns(
    {
      api,
      address,
      workflow,
      defaultBranch: repository.default_branch,
      file,
      stored: (ids) => stored(job.key, ids),
      now,
    },
    before?.seen,
    older.get(workflow.id) ?? [],
  );
  const search = needsSearch ? (before?.search ?? { dueAt: now + SEARCH_EVERY_MS }) : undefined;
  cursor.workflows[workflow.id] = { repositoryId: repository.id, address, workflow, seen, search };
  return { ...job, records };
}

async function readRepository(context: Context, repository: Repository): Promise<PolledJob[]> {
  const { api, cursor, onUnreadable, now } = context;
  const known = Object.values(cursor.workflows).filter(({ repositoryId }) => repositoryId === repository.id);
  const standing = [repository.pushed_at, repository.default_branch, Math.floor(now / DAY)].join();
  if (known.length === 0 && (repository.archived || cursor.quiet[repository.id] === standing)) return [];

  const files = await readWorkflowFiles(api, repository);
  if (!files && known.length > 0) await requireContents(api, repository);
  const isKnown = (path: string): boolean => known.some(({ workflow }) => workflow.path === path);
  const wanted = [...(files ?? [])].filter(([path, { isScheduled }]) => isScheduled || isKnown(path));
  if (wanted.length === 0) cursor.quiet[repository.id] = standing;
  const workflows = wanted.length > 0 ? await listWorkflows(api, repository) : [];

  const jobs: PolledJob[] = [];
  for (const [path, file] of wanted) {
    const job = await orNoted(`${repository.full_name}/${path}`, onUnreadable, async () => {
      const workflow = workflows.find((each) => each.path === path && each.state !== "deleted");
      // A fork has its parent's files, and runs none of them until someone says so.
      if (repository.fork && !isKnown(path) && (workflow?.state ?? "disabled_fork") === "disabled_fork")
        return undefined;
      if (!workflow) throw new Unreadable(say("workflowNotListed"));
      return readWorkflow(context, repository, workflow, file);
    });
    if (job) jobs.push(job);
  }
  for (const { workflow } of known.filter((each) => !files?.has(each.workflow.path))) {
    jobs.push({ ...describeJob(repository, workflow, undefined, { isNew: false, now }), records: [] });
    Reflect.deleteProperty(cursor.workflows, workflow.id);
  }
  return jobs;
}

/** What cannot be read is left out, so its scheduled times stay unknown, and the rest is still read. */
export async function poll({
  settings,
  cursor: last,
  signal,
  stored,
}: Poll<GithubSettings, Cursor>): Promise<Reading<Cursor>> {
  const api = new Api(settings, signal);
  const spentBefore = api.limit.spent;
  const faults: Statement[] = [];
  const onUnreadable: OnUnreadable = (subject, { phrase }) =>
    faults.push(say("cannotRead", { subject, cause: phrase }));
  const cursor = last ?? { workflows: {}, quiet: {} };
  const context: Context = { api, cursor, older: new Map(), stored, onUnreadable, now: Date.now() };

  const repositories = await findRepositories(api, onUnreadable);
  await searchOlder(context, repositories);
  const jobs: PolledJob[] = [];
  for (const repository of repositories)
    jobs.push(
      ...((await orNoted(repository.full_name, onUnreadable, () => readRepository(context, repository))) ?? []),
    );

  const [first] = faults;
  const fault = first && faults.length > 1 ? say("andOthers", { first, count: faults.length - 1 }) : first;
  const notBefore = api.limit.nextReading(api.limit.spent - spentBefore);
  if (jobs.length === 0) throw new SourceFault(fault ?? say("noWorkflow"), notBefore);
  return { jobs, cursor, fault, notBefore };
}
