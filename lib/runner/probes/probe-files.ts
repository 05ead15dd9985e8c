import { statSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { asDetail, type Statement } from "@/lib/base/statement";
import type { Finding } from "@/lib/rules/decision/findings";
import type { Artifact, Input } from "@/lib/rules/decision/report";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { stageIndex, type Stage } from "@/lib/rules/decision/stages";
import type { HostJob } from "@/lib/runner/config/load-config";
import { folderName } from "@/lib/runner/config/names";
import type { PeriodFolder } from "@/lib/runner/state/period-folder";
import { StatedError } from "@/lib/runner/system/cause-of";
import { fillVariables, type Environment } from "@/lib/runner/system/environment";
import { listIfThere, readLines } from "@/lib/runner/system/files";
import { findingSays } from "@/lib/runner/system/finding-says";
import { lookAtFile } from "./look-at-file";

/** What one stage of one run wrote into its report file on this host. */
interface OwnReport {
  stage: string;
  /** No later than the stage's start. */
  beganAt: number;
  input: Input;
  artifact: Artifact;
}

// Some file systems keep times to two seconds, and a share has a clock of its own.
const CLOCK_SLACK_MS = 60_000;

/** Each file that a stage said it would write, against the last word on it. */
export async function probeArtifacts(job: HostJob, reports: OwnReport[]): Promise<Finding[]> {
  const named = reports.filter(({ artifact }) => typeof artifact.location === "string");
  const latest = new Map<string, OwnReport>();
  for (const report of named) {
    const key = JSON.stringify([report.stage, report.artifact.location]);
    latest.set(key, { ...report, beganAt: latest.get(key)?.beganAt ?? report.beganAt });
  }
  const findings = await Promise.all([...latest.values()].map((report) => probeArtifact(job, report)));
  // A run that died before its write, or a copy that a person has removed, says nothing against the file that is there.
  const saved = findings.filter(({ result }) => result === "found").map(({ stage }) => stage);
  return findings.filter(({ result, stage }) => result !== "absent" || !saved.includes(stage));
}

async function probeArtifact(job: HostJob, { stage, artifact, beganAt }: OwnReport): Promise<Finding> {
  const { location = "", sha256: recorded } = artifact;
  const about = { probe: "artifact", stage, location: location.slice(0, 4096) } as const;
  const cannotTell = (detail: Statement): Finding => ({ ...about, result: "cannot_tell", ...asDetail(detail) });
  const file = location.startsWith("file:///") ? fileURLToPath(location) : location;
  if (/^[a-z][\w+.-]*:\/\//i.test(file)) return cannotTell(findingSays("notLocal"));

  const look = await lookAtFile(path.resolve(job.directory, file));
  if (look.result !== "found") {
    // It may be an ID at some service, or lie in a folder to which the stage changed.
    return path.isAbsolute(file) ? { ...about, ...look } : cannotTell(findingSays("notFullPath"));
  }

  const seen = { ...about, modifiedAt: look.modifiedAt, bytes: look.bytes, sha256: look.sha256 };
  if (typeof recorded === "string") {
    if (recorded.toLowerCase() === look.sha256) return { ...seen, result: "found" };
    return { ...seen, result: "differs", ...asDetail(findingSays("otherHash", { hash: recorded })) };
  }
  if (Date.parse(look.modifiedAt) < beganAt - CLOCK_SLACK_MS) {
    return { ...seen, result: "cannot_tell", ...asDetail(findingSays("olderThanRun")) };
  }
  if (look.bytes === 0) return { ...seen, result: "cannot_tell", ...asDetail(findingSays("emptyFile")) };
  return { ...seen, result: "found", ...asDetail(findingSays("noHash")) };
}

const WITH_HEADER = /\.[ct]sv$/i;
const ONE_ROW_A_LINE = /\.(jsonl|ndjson|txt|log)$/i;

/** The job's `inputFile`, else the full path that a run here gave as its input's ID. With neither there is no finding. */
export async function probeInput(job: HostJob, env: Environment, reports: OwnReport[]): Promise<Finding[]> {
  const told = reports.filter(({ input }) => Object.keys(input).length > 0);
  // Branches read different inputs, and the one that reported last says nothing of the others.
  const latest = isLine(job.stages) ? told.slice(-1) : [...new Map(told.map((each) => [each.stage, each])).values()];
  const inputs = latest.map(({ input }) => input);
  const pathOf = ({ id }: Input): string | null => (typeof id === "string" && path.isAbsolute(id) ? id : null);
  if (!job.inputFile) {
    const files = new Map(inputs.map((input) => [pathOf(input), input]));
    return (await Promise.all([...files].map(([file, input]) => (file ? probeInputFile(file, input) : [])))).flat();
  }
  const location = path.resolve(job.directory, fillVariables(job.inputFile, env, requireOneName));
  const hasSeveral = !isLine(job.stages) && job.stages.filter(({ kind }) => kind === "input").length > 1;
  const isOfFile = ({ id }: Input): boolean => typeof id === "string" && path.resolve(job.directory, id) === location;
  return probeInputFile(location, inputs.findLast((input) => !hasSeveral || isOfFile(input)) ?? {});
}

async function probeInputFile(location: string, read: Input): Promise<Finding[]> {
  const look = await lookAtFile(location);
  if (look.result !== "found") return [{ probe: "input", location, ...look }];

  const { modifiedAt, bytes, lines } = look;
  const rows = WITH_HEADER.test(location) ? Math.max(0, lines - 1) : ONE_ROW_A_LINE.test(location) ? lines : undefined;
  const seen = { probe: "input", location, modifiedAt, bytes, rows } as const;
  // A shell script knows a file's time only to the second.
  const hasChanged = Math.abs(Date.parse(read.modifiedAt ?? modifiedAt) - Date.parse(modifiedAt)) >= 1000;
  if (hasChanged)
    return [{ ...seen, result: "differs", ...asDetail(findingSays("otherVersion", { time: read.modifiedAt ?? "" })) }];
  return [{ ...seen, result: "found", ...((bytes === 0 || rows === 0) && asDetail(findingSays("emptyFile"))) }];
}

/** The period is the server's word, and must not lead out of the place that this host's file names. */
function requireOneName(name: string, value: string): void {
  if (name !== "RESUMEGATE_PERIOD" || !/[/\\]|^\./.test(value)) return;
  throw new StatedError(findingSays("periodNotInPath"));
}

const MOST_REPORT_BYTES = 1024 * 1024;

interface ReportLine {
  stage?: unknown;
  input?: Input;
  artifact?: Artifact;
}

/** Oldest first. These are the only places from which a probe takes a location: the server could name any file. */
export function readOwnReports(folder: Pick<PeriodFolder, "reports">, stages: Stage[]): OwnReport[] {
  const marks = stages.map((stage) => ({ stage, mark: `-${folderName(stage.name)}` }));
  return listIfThere(folder.reports)
    .map((name) => ({ name, stats: statSync(path.join(folder.reports, name)) }))
    .filter(({ stats }) => stats.isFile() && stats.size <= MOST_REPORT_BYTES)
    .sort((one, other) => one.stats.mtimeMs - other.stats.mtimeMs)
    .flatMap(({ name, stats }) => {
      const named = marks.find(({ mark }) => name.includes(mark))?.stage ?? stages[0];
      return byStage(readLines<ReportLine>(path.join(folder.reports, name)), stages, named, stats.birthtimeMs);
    });
}

/** A wrapped command has one file for all its stages, and marks in it where each begins. */
function byStage(lines: ReportLine[], stages: Stage[], first: Stage | undefined, beganAt: number): OwnReport[] {
  const reports = new Map<string, OwnReport>();
  let stage = first?.name ?? "";
  for (const line of lines) {
    if (typeof line.stage === "string") stage = stages[stageIndex(stages, line.stage)]?.name ?? stage;
    const known = reports.get(stage) ?? { stage, beganAt, input: {}, artifact: {} };
    const isAnother =
      known.artifact.location && (line.artifact?.location ?? known.artifact.location) !== known.artifact.location;
    const artifact = { ...(!isAnother && known.artifact), ...line.artifact };
    reports.set(stage, { ...known, input: { ...known.input, ...line.input }, artifact });
  }
  return [...reports.values()];
}
