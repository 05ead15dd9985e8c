// The JSON in which GitHub gives each thing, with every field that its schemas require.
import { shaOf, type Job, type Repository, type Run, type Workflow } from "./actions";

const time = (at: number) => new Date(at).toISOString().replace(/\.\d+/, "");
const each = (names: string, valueOf: (name: string) => unknown) =>
  Object.fromEntries(names.split(" ").map((name) => [name, valueOf(name)]));
const addresses = (names: string, under: string) =>
  Object.fromEntries(names.split(" ").map((name) => [`${name}_url`, `${under}/${name}`]));

const REPOSITORY_ADDRESSES =
  "archive assignees blobs branches clone collaborators comments commits compare contents contributors deployments " +
  "downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels " +
  "languages merges milestones notifications pulls releases ssh stargazers statuses subscribers subscription svn tags " +
  "teams trees";

export function shapesAt(site: string) {
  const apiOf = ({ fullName }: Repository) => `${site}/api/v3/repos/${fullName}`;
  const pageOf = ({ id, workflow }: Run) => `${site}/${workflow.repository.fullName}/actions/runs/${id}`;

  const user = (login: string) => ({
    login,
    id: 1,
    node_id: login,
    type: "User",
    site_admin: false,
    gravatar_id: "",
    url: `${site}/api/v3/users/${login}`,
    ...addresses(
      "avatar events followers following gists html organizations received_events repos starred subscriptions",
      `${site}/${login}`,
    ),
  });

  const minimalRepository = (repository: Repository) => ({
    id: repository.id,
    node_id: `R_${repository.id}`,
    name: repository.fullName.split("/")[1],
    full_name: repository.fullName,
    owner: user(repository.fullName.split("/")[0]!),
    private: true,
    fork: false,
    description: null,
    url: apiOf(repository),
    html_url: `${site}/${repository.fullName}`,
    ...addresses(REPOSITORY_ADDRESSES, apiOf(repository)),
  });

  const entry = (repository: Repository, path: string, text: string, type = "file") => {
    const url = `${apiOf(repository)}/contents/${encodeURI(path)}`;
    return {
      type,
      path,
      url,
      name: path.split("/").at(-1),
      sha: shaOf(text),
      size: Buffer.byteLength(text),
      ...each("git_url html_url download_url", () => null),
      _links: { self: url, git: null, html: null },
    };
  };

  const encoded = (text: string) => ({
    encoding: "base64",
    content: Buffer.from(text).toString("base64").replace(/.{60}/g, "$&\n"),
  });

  /** Clean-up steps succeed after the one that failed. */
  function stepsOf({ conclusion, startedAt, completedAt }: Job) {
    const rest = conclusion === "success" ? "success" : "skipped";
    const own = conclusion === "timed_out" ? "cancelled" : conclusion;
    const steps = { "Set up job": "success", "Do the work": own, Report: rest, "Complete job": "success" };
    return Object.entries(conclusion === "skipped" ? {} : steps).map(([name, conclusion], at) => ({
      name,
      conclusion,
      status: "completed",
      number: at + 1,
      started_at: time(startedAt),
      completed_at: time(completedAt),
    }));
  }

  return {
    time,
    entry,
    file: (repository: Repository, path: string, text: string) => ({
      ...entry(repository, path, text),
      ...encoded(text),
    }),
    blob: (repository: Repository, text: string) => ({
      sha: shaOf(text),
      node_id: "B",
      size: Buffer.byteLength(text),
      url: `${apiOf(repository)}/git/blobs/${shaOf(text)}`,
      ...encoded(text),
    }),
    repository: (repository: Repository) => ({
      ...minimalRepository(repository),
      default_branch: "main",
      archived: repository.archived,
      ...each("pushed_at created_at updated_at", () => time(repository.pushedAt)),
      ...each("homepage language mirror_url license", () => null),
      ...each("disabled has_downloads has_issues has_projects has_wiki has_pages has_discussions", () => false),
      ...each("forks open_issues size watchers", () => 0),
      ...each("forks_count open_issues_count stargazers_count watchers_count network_count subscribers_count", () => 0),
    }),
    workflow: ({ id, name, path, state, repository }: Workflow) => ({
      id,
      name,
      path,
      state,
      node_id: `W_${id}`,
      ...each("created_at updated_at", () => time(0)),
      url: `${apiOf(repository)}/actions/workflows/${id}`,
      html_url: `${site}/${repository.fullName}/blob/main/${path}`,
      badge_url: `${site}/${repository.fullName}/workflows/${id}/badge.svg`,
    }),
    /** As of its latest attempt, unless one is named. That one has its own time of creation. */
    run(run: Run, number?: number) {
      const { status, conclusion, startedAt, updatedAt, actor } = run.attempts[(number ?? run.attempts.length) - 1]!;
      const { repository } = run.workflow;
      const url = `${apiOf(repository)}/actions/runs/${run.id}`;
      return {
        id: run.id,
        node_id: `WFR_${run.id}`,
        name: run.workflow.name,
        path: run.workflow.path,
        workflow_id: run.workflow.id,
        run_number: run.number,
        run_attempt: number ?? run.attempts.length,
        display_title: run.title,
        event: run.event,
        status,
        conclusion,
        head_branch: run.branch,
        head_sha: run.sha,
        head_commit: null,
        pull_requests: [],
        created_at: time(number ? startedAt : run.createdAt),
        run_started_at: time(startedAt),
        updated_at: time(updatedAt),
        actor: user(run.attempts[0]!.actor),
        triggering_actor: user(actor),
        url,
        html_url: pageOf(run),
        ...addresses("jobs logs check_suite artifacts cancel rerun workflow", url),
        ...each("repository head_repository", () => minimalRepository(repository)),
      };
    },
    job(run: Run, number: number, job: Job) {
      const actions = `${apiOf(run.workflow.repository)}/actions`;
      const hasRun = job.conclusion !== "skipped";
      return {
        id: job.id,
        node_id: `CR_${job.id}`,
        name: job.name,
        status: job.status,
        conclusion: job.conclusion,
        run_id: run.id,
        run_attempt: number,
        workflow_name: run.workflow.name,
        head_branch: run.branch,
        head_sha: run.sha,
        created_at: time(run.attempts[number - 1]!.startedAt),
        started_at: time(job.startedAt),
        completed_at: time(job.completedAt),
        steps: stepsOf(job),
        labels: ["ubuntu-latest"],
        ...each("runner_id runner_group_id", () => (hasRun ? 1 : null)),
        ...each("runner_name runner_group_name", () => (hasRun ? "GitHub Actions" : null)),
        url: `${actions}/jobs/${job.id}`,
        run_url: `${actions}/runs/${run.id}`,
        check_run_url: `${apiOf(run.workflow.repository)}/check-runs/${job.id}`,
        html_url: `${pageOf(run)}/job/${job.id}`,
      };
    },
  };
}
