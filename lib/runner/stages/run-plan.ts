import { randomBytes } from "node:crypto";
import { readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import type { Report } from "@/lib/rules/decision/report";
import type { Stage } from "@/lib/rules/decision/stages";
import type { HostJob } from "@/lib/runner/config/load-config";
import { folderName } from "@/lib/runner/config/names";
import type { RunItems } from "@/lib/runner/items/run-items";
import type { NoWork } from "@/lib/runner/state/no-work";
import type { PeriodFolder } from "@/lib/runner/state/period-folder";
import { markProcess } from "@/lib/runner/state/process-markers";
import type { Streams } from "@/lib/runner/streams/streams";
import { bestEffort, readIfThere } from "@/lib/runner/system/files";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import type { StageReport } from "./stage-report";

/** How a stage, which has no token, reaches its own job's notepad and its run's items, and nothing else. */
export interface RunSocket {
  path: string;
  close(): void;
}

/** All that is settled before a run's first record. */
export interface RunPlan {
  job: HostJob;
  period: string;
  runId: string;
  orderId?: string;
  /** The stages that a resume leaves out, by this host's names. It runs all the others. */
  reused: string[];
  /** Of the run before, whose results those are. */
  noWork?: NoWork;
  /** The stages that the order allows a second time, although they have written. */
  repeatStages?: string[];
  /** The stages that it runs again without the items that are done. */
  continuedStages?: string[];
  folder: PeriodFolder;
  /** For the run's sockets, pipes and passing files. Null where this host has no room for any. */
  scratch: string | null;
  /** The start's input and output. Null for a host inside another program, which has none of its own. */
  streams: Streams | null;
  /** That of the period's own start, in a resume. */
  umask?: number;
  silenceSeconds: number;
  retry?: JobDefinition["retry"];
  /** Open while the stages run. */
  socket?: RunSocket | null;
  items?: RunItems;
}

/** Such as `20261003T000002Z-9f3a1c7e`. */
export function newRunId(): string {
  return `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-${randomBytes(4).toString("hex")}`;
}

// The rest makes a run's files, none of which is worth stopping the command for.

/** A script can still write its reports to this. */
export const NO_REPORT_FILE = "/dev/null";

export function makeReportFile({ folder, scratch, runId }: RunPlan, stage: string, attempt = 1): string {
  const name = `${runId}-${folderName(stage)}${attempt > 1 ? `.${attempt}` : ""}.jsonl`;
  const files = [folder.reports, scratch].flatMap((parent) => (parent ? path.join(parent, name) : []));
  return files.find(makeEmptyFile) ?? NO_REPORT_FILE;
}

/** From here on, the items that the run's processes speak of are this stage's. */
export function beginStageItems({ items }: RunPlan, stage: Stage, reportFile: string): void {
  items?.beginStage(stage, async () => {
    const { addLines } = await import("./stage-report");
    return addLines({ effects: [] }, readIfThere(reportFile) ?? "").input?.emptyConfirmed === true;
  });
}

/** Adds the size of an artifact that is a file on this host, unless the job has given one. */
function withArtifactSize({ job }: RunPlan, report: StageReport): StageReport {
  const { location, bytes } = report.artifact ?? {};
  if (!location || bytes !== undefined) return report;
  try {
    const stats = statSync(location.startsWith("file:///") ? new URL(location) : path.resolve(job.directory, location));
    return stats.isFile() ? { ...report, artifact: { ...report.artifact, bytes: stats.size } } : report;
  } catch {
    return report;
  }
}

/** Ends the stage's items, and adds what they came to and the size of its artifact. */
export async function completeReport(plan: RunPlan, said: StageReport, end: CommandEnd): Promise<StageReport> {
  const report = withArtifactSize(plan, said);
  const items = await plan.items?.endStage(end.how === "exited" && end.code === 0);
  if (!items) return report;
  return { ...report, items, ...(items.hadEmptyList && { input: { ...report.input, rows: 0 } }) };
}

export function workFolderFacts(plan: RunPlan): Pick<Report, "usedWorkFolder"> {
  try {
    return readdirSync(plan.folder.work).length > 0 ? { usedWorkFolder: true } : {};
  } catch {
    return {};
  }
}

/** Without the marker, a stage is still found by the run's ID in its environment. */
export function markStage({ folder, runId }: RunPlan, stage: { stage: string; pid: number; ended?: true }): void {
  bestEffort(() => markProcess(folder, { runId, ...stage }));
}

function makeEmptyFile(file: string): boolean {
  try {
    // A full disk often still takes an empty file.
    writeFileSync(file, "\n");
    truncateSync(file);
    return true;
  } catch {
    return false;
  }
}
