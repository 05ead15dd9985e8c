import { storable } from "@/lib/base/fields";
import type { Statement } from "@/lib/base/statement";
import { fitName } from "@/lib/connectors/framework/fit-name";
import type { PolledJob } from "@/lib/core/sources/connector";
import type { JobEvidence } from "@/lib/protocol/attempts";
import { names } from "@/lib/rules/decision/stages";
import type { WorkflowAddress } from "./find-runs";
import { lookAlikes } from "./match-jobs";
import { GRACE_MS } from "./place-run";
import type { Repository, Workflow } from "./replies";
import { say } from "./say";
import { scheduleOf } from "./schedule-of";
import { stagesOf, type WorkflowFile } from "./workflow-file";

export type WorkflowEvidence = JobEvidence<WorkflowAddress>;

/** For a new job whose file cannot be read, since the usual stages would be made up. */
const UNREAD_STAGES = [{ name: "workflow", kind: "save" as const }];

/** `paused` only where a person has stopped it. Otherwise nobody would learn that it no longer runs. */
function haltOf(
  repository: Repository,
  { state }: Workflow,
  file?: WorkflowFile,
): { why: Statement; paused: boolean } | null {
  if (!file) return { why: say("fileGone"), paused: true };
  if (repository.archived) return { why: say("archived"), paused: true };
  if (state === "disabled_manually") return { why: say("disabledManually"), paused: true };
  if (state === "disabled_inactivity") return { why: say("disabledInactivity"), paused: false };
  if (state !== "active") return { why: say("notActive", { word: state }), paused: false };
  return file.jobs ? null : { why: say("fileNotValid"), paused: false };
}

/** A workflow as a job. Without a `file`, it is no longer on the default branch. */
export function describeJob(
  repository: Repository,
  workflow: Workflow,
  file: WorkflowFile | undefined,
  { isNew, now }: { isNew: boolean; now: number },
): Omit<PolledJob, "records"> {
  const halt = haltOf(repository, workflow, file);
  const stages = file?.jobs && stagesOf(file.jobs);
  const { schedule, warning } = file?.jobs ? scheduleOf(file.crons, now) : {};
  const alike = file?.jobs && lookAlikes(file.jobs);
  const isDisabled = workflow.state !== "active";
  const fileName = workflow.path.split("/").at(-1) ?? "";
  // A workflow without a name has its path as one.
  const title = workflow.name === workflow.path ? fileName : workflow.name;
  const evidence: WorkflowEvidence = {
    url: `${repository.html_url}/actions/workflows/${encodeURIComponent(fileName)}`,
    warnings: [warning ?? [], alike ? say("lookAlikes", { jobs: alike.join(", ") }) : []].flat(),
    notStarting: halt?.why,
    cannotResume: repository.archived ? say("archived") : isDisabled ? say("enableFirst") : undefined,
    start: stages && file.startInputs && !halt ? { run: names(stages) } : undefined,
    ref: { repository: repository.full_name, workflow: workflow.id },
  };
  return {
    key: String(workflow.id),
    name: fitName(storable(`${repository.name}: ${title}`).replace(/[\s\p{Cc}]+/gu, " "), 200),
    way: "github",
    definition: {
      schedule,
      stages: stages ?? (isNew ? UNREAD_STAGES : undefined),
      graceSeconds: GRACE_MS / 1000,
      paused: halt?.paused ?? false,
    },
    evidence,
  };
}
