import { slotOf } from "@/lib/core/periods/period";
import { SourceFault, notSent, type NotSent, type Resume, type ResumeCall } from "@/lib/core/sources/connector";
import type { Rerun } from "@/lib/protocol/attempts";
import { Api, refusalIn } from "./api";
import type { WorkflowEvidence } from "./describe-job";
import { findRun, isWatched, newestRuns, type WorkflowAddress } from "./find-runs";
import { readWorkflowFiles } from "./find-workflows";
import { GRACE_MS } from "./place-run";
import type { Cursor } from "./poll";
import type { Evidence } from "./read-attempt";
import { repositoryReply, workflowReply, type Run, type Workflow } from "./replies";
import { say } from "./say";
import type { GithubSettings } from "./settings";
import { isOver } from "./stage-states";
import { PERIOD_INPUT, REQUEST_INPUT } from "./workflow-file";

type Asked = Resume<GithubSettings, Cursor>;

/** A call under the repository's `actions`. */
interface Call {
  path: string;
  body: object;
}

/** GitHub gives these before it starts anything. */
const REFUSED = [301, 307, 400, 401, 403, 404, 409, 410, 422];

const runsExactly = ({ run = [] }: Rerun, stages: string[]): boolean =>
  run.length === stages.length && run.every((stage) => stages.includes(stage));

/** Throws unless the workflow is enabled, and no run that may do this period's work has come since the last reading. */
async function requireUnchanged(
  api: Api,
  address: WorkflowAddress,
  { cursor }: Asked,
  mayDoTheWork: (run: Run) => boolean,
): Promise<Workflow> {
  const workflow = await api.get(`/repos/${address.repository}/actions/workflows/${address.workflow}`, workflowReply);
  if (workflow.state !== "active") throw new SourceFault(say("enableFirst"));
  const lastRead = cursor?.workflows[address.workflow]?.seen.newest;
  const { runs } = await newestRuns(api, address, lastRead);
  const unseen = runs.find((run) => run.id > (lastRead ?? 0) && mayDoTheWork(run));
  if (unseen) throw new SourceFault(say("startedMeanwhile", { number: unseen.run_number }));
  return workflow;
}

async function rerunCall(
  api: Api,
  address: WorkflowAddress,
  asked: Asked,
  { reruns = [], ref }: Evidence,
): Promise<Call> {
  const path = ref.rerunPaths[reruns.findIndex((rerun) => runsExactly(rerun, asked.order.run))];
  if (!path) throw new SourceFault(say("cannotRunThose"));
  await requireUnchanged(api, address, asked, ({ event }) => event === "workflow_dispatch");
  // Last of all, because the call cannot name the attempt that it means.
  const run = await findRun(api, address.repository, ref.run);
  if (!run) throw new SourceFault(say("runGone"));
  if (run.run_attempt !== ref.attempt || !isOver(run)) throw new SourceFault(say("rerunMeanwhile"));
  return { path, body: {} };
}

async function startCall(api: Api, address: WorkflowAddress, asked: Asked): Promise<Call> {
  const { job, order } = asked;
  const slot = slotOf(job, order.period);
  if (slot !== null && Date.now() < slot + GRACE_MS) throw new SourceFault(say("mayStillStart"));
  const repository = await api.get(`/repos/${address.repository}`, repositoryReply);
  const files = await readWorkflowFiles(api, repository);
  const file = files?.get((await requireUnchanged(api, address, asked, isWatched)).path);
  if (!file?.startInputs || !runsExactly({ run: file.jobs?.map(({ name }) => name) }, order.run))
    throw new SourceFault(say("cannotRunThose"));
  const inputs = {
    [REQUEST_INPUT]: order.id,
    ...(file.startInputs.includes(PERIOD_INPUT) && { [PERIOD_INPUT]: order.period }),
  };
  return { path: `workflows/${address.workflow}/dispatches`, body: { ref: repository.default_branch, inputs } };
}

export function prepareResume(asked: Asked): Promise<ResumeCall | NotSent> {
  const address = (asked.evidence.job as WorkflowEvidence | null)?.ref;
  const attempt = asked.evidence.attempt as Evidence | null;
  if (!address || (asked.runId !== null && !attempt)) return Promise.resolve(notSent(say("cannotRunThose")));
  return Promise.resolve(async () => {
    const api = new Api(asked.settings);
    try {
      const { path, body } = await (attempt ? rerunCall(api, address, asked, attempt) : startCall(api, address, asked));
      const delivery = await api.post(`/repos/${address.repository}/actions/${path}`, body);
      const isRefused = delivery.outcome === "answered" && REFUSED.includes(delivery.status);
      return isRefused ? notSent(refusalIn(delivery)) : delivery;
    } catch (error) {
      if (error instanceof SourceFault) return notSent(error.phrase);
      throw error;
    }
  });
}
