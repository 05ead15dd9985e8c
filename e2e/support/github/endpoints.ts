// The endpoints of GitHub's REST API that the connector uses, but for signing in.
import { hasStopped, shaOf, type Actions, type Job, type Repository, type Run } from "./actions";
import { shapesAt } from "./shapes";

export interface Answer {
  status: number;
  json?: unknown;
  headers?: Record<string, string>;
}

interface Asked {
  url: URL;
  body: any;
  /** What the path's pattern has caught. */
  parts: string[];
  repository: Repository;
}

export const refusal = (status: number, message: string, headers = {}): Answer => ({
  status,
  headers,
  json: { message, documentation_url: "https://docs.github.com/rest", status: String(status) },
});

export const NOT_FOUND = refusal(404, "Not Found");
const RERUN_WINDOW_MS = 30 * 86_400_000;

function found<Thing>(thing: Thing | undefined, shapeOf: (thing: Thing) => unknown): Answer {
  return thing === undefined ? NOT_FOUND : { status: 200, json: shapeOf(thing) };
}

function paged<Item>(
  url: URL,
  items: Item[],
  shapeOf: (item: Item) => unknown,
  field?: string,
  most = Infinity,
): Answer {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const page = Number(url.searchParams.get("page") ?? 1);
  const reachable = items.slice(0, most);
  const shown = reachable.slice((page - 1) * size, page * size).map(shapeOf);
  const link = (to: number, rel: string) => {
    const other = new URL(url);
    other.searchParams.set("page", String(to));
    return `<${other}>; rel="${rel}"`;
  };
  const links = [page > 1 && link(page - 1, "prev"), page * size < reachable.length && link(page + 1, "next")];
  return {
    status: 200,
    json: field ? { total_count: items.length, [field]: shown } : shown,
    headers: links.some(Boolean) ? { link: links.filter(Boolean).join(", ") } : {},
  };
}

function isCreatedIn(range: string | null, { createdAt }: Run): boolean {
  if (!range) return true;
  const [from, to] = range.replace(">=", "").split("..").map(Date.parse);
  return createdAt >= from! && createdAt <= (to ?? Infinity);
}

export function endpointsOf(actions: Actions, site: string, storage: string, now: () => number) {
  const shapes = shapesAt(site);
  const workflowIn = ({ repository, parts }: Asked) =>
    actions.workflows.find((each) => each.repository === repository && each.id === Number(parts[0]));
  const runIn = ({ repository, parts }: Asked) =>
    actions.runs.find(({ id, workflow }) => workflow.repository === repository && id === Number(parts[0]));

  function contents({ repository, url, parts: [encoded = ""] }: Asked): Answer {
    const [ref, path] = [url.searchParams.get("ref"), decodeURIComponent(encoded)];
    const { files = {} } = repository.commits.findLast(({ sha }) => !ref || sha === ref) ?? {};
    if (path in files) return { status: 200, json: shapes.file(repository, path, files[path]!) };
    const inside = Object.entries(files).filter(([each]) => each.split("/").slice(0, -1).join("/") === path);
    return inside.length === 0
      ? NOT_FOUND
      : { status: 200, json: inside.map((each) => shapes.entry(repository, ...each)) };
  }

  function runs(asked: Asked): Answer {
    const [workflow, query] = [workflowIn(asked), asked.url.searchParams];
    if (!workflow) return NOT_FOUND;
    const [event, created] = [query.get("event"), query.get("created")];
    const matching = actions.runs
      .filter((run) => run.workflow === workflow && (!event || run.event === event) && isCreatedIn(created, run))
      .sort((a, b) => b.createdAt - a.createdAt || b.id - a.id);
    return paged(asked.url, matching, (run) => shapes.run(run), "workflow_runs", event || created ? 1000 : Infinity);
  }

  function jobs(asked: Asked): Answer {
    const [run, number] = [runIn(asked), Number(asked.parts[1])];
    const attempt = run?.attempts[number - 1];
    return attempt ? paged(asked.url, attempt.jobs, (job) => shapes.job(run, number, job), "jobs") : NOT_FOUND;
  }

  function rerun(run: Run | undefined, again: (job: Job) => boolean): Answer {
    if (!run) return NOT_FOUND;
    const { status, jobs } = run.attempts.at(-1)!;
    if (status !== "completed") return refusal(403, "This workflow is already running");
    if (now() > run.createdAt + RERUN_WINDOW_MS) return refusal(403, "This workflow run is too old to be rerun");
    if (run.workflow.state !== "active" || !jobs.some(again))
      return refusal(403, "This workflow run cannot be retried");
    actions.attempt(run, "resumegate", again);
    return { status: 201, json: {} };
  }

  function rerunJob({ parts: [id] }: Asked): Answer {
    const isAsked = (job: Job) => job.id === Number(id);
    return rerun(
      actions.runs.find(({ attempts }) => attempts.at(-1)!.jobs.some(isAsked)),
      isAsked,
    );
  }

  function dispatch(asked: Asked): Answer {
    const workflow = workflowIn(asked);
    if (!workflow) return NOT_FOUND;
    const { on } = actions.fileAt(asked.repository, asked.repository.commits.at(-1)!.sha, workflow.path);
    const { ref, inputs = {} } = asked.body;
    if (!("workflow_dispatch" in on) || Object.keys(inputs).some((name) => !(name in on.workflow_dispatch.inputs)))
      return refusal(422, "Unexpected inputs provided");
    actions.start(workflow, { event: "workflow_dispatch", branch: ref, inputs });
    return { status: 204 };
  }

  const ofRepository: Record<string, (asked: Asked) => Answer> = {
    "GET ": ({ repository }) => found(repository, shapes.repository),
    "GET /contents/(.*)": contents,
    "GET /git/blobs/(\\w+)": ({ repository, parts: [sha] }) =>
      found(
        repository.commits.flatMap(({ files }) => Object.values(files)).find((text) => shaOf(text) === sha),
        (text) => shapes.blob(repository, text),
      ),
    "GET /actions/workflows": ({ url, repository }) =>
      paged(
        url,
        actions.workflows.filter((each) => each.repository === repository),
        shapes.workflow,
        "workflows",
      ),
    "GET /actions/workflows/(\\d+)": (asked) => found(workflowIn(asked), shapes.workflow),
    "GET /actions/workflows/(\\d+)/runs": runs,
    "GET /actions/runs/(\\d+)": (asked) => found(runIn(asked), (run) => shapes.run(run)),
    "GET /actions/runs/(\\d+)/attempts/(\\d+)": (asked) =>
      found(runIn(asked), (run) => shapes.run(run, Number(asked.parts[1]))),
    "GET /actions/runs/(\\d+)/attempts/(\\d+)/jobs": jobs,
    "GET /actions/jobs/(\\d+)/logs": ({ parts: [id] }) => ({
      status: 302,
      headers: { location: `${storage}/logs/${id}?sig=signed` },
    }),
    "POST /actions/runs/(\\d+)/rerun": (asked) => rerun(runIn(asked), () => true),
    "POST /actions/runs/(\\d+)/rerun-failed-jobs": (asked) => rerun(runIn(asked), hasStopped),
    "POST /actions/jobs/(\\d+)/rerun": rerunJob,
    "POST /actions/workflows/(\\d+)/dispatches": dispatch,
  };

  /** `visible` are the repositories to which the caller has access. */
  return (method: string, url: URL, body: unknown, visible: Repository[]): Answer => {
    const path = url.pathname.replace("/api/v3", "");
    if (path === "/user/repos") return paged(url, visible, shapes.repository);
    if (path === "/installation/repositories") return paged(url, visible, shapes.repository, "repositories");
    const [, fullName, rest = ""] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(path) ?? [];
    const repository = visible.find((each) => each.fullName.toLowerCase() === fullName?.toLowerCase());
    for (const [pattern, answer] of Object.entries(repository ? ofRepository : {})) {
      const parts = new RegExp(`^${pattern}$`).exec(`${method} ${rest}`)?.slice(1);
      if (parts) return answer({ url, body, parts, repository: repository! });
    }
    return NOT_FOUND;
  };
}
