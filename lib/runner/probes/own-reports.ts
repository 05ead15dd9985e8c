import { statSync } from "node:fs";
import path from "node:path";
import type { Artifact, Input } from "@/lib/rules/decision/report";
import { stageIndex, type Stage } from "@/lib/rules/decision/stages";
import { folderName, type PeriodFolder } from "@/lib/runner/state/period-folder";
import { listIfThere, readLines } from "@/lib/runner/system/durable-files";

const MOST_BYTES = 1024 * 1024;

/** What one stage of one run wrote into its report file on this host. */
export interface OwnReport {
  stage: string;
  /** No later than the stage's start. */
  beganAt: number;
  input: Input;
  artifact: Artifact;
}

interface Line {
  stage?: unknown;
  input?: Input;
  artifact?: Artifact;
}

/** Oldest first. These are the only places from which a probe takes a location: the server could name any file. */
export function readOwnReports(folder: PeriodFolder, stages: Stage[]): OwnReport[] {
  return listIfThere(folder.reports)
    .map((name) => ({ name, stats: statSync(path.join(folder.reports, name)) }))
    .filter(({ stats }) => stats.isFile() && stats.size <= MOST_BYTES)
    .sort((one, other) => one.stats.mtimeMs - other.stats.mtimeMs)
    .flatMap(({ name, stats }) => {
      const named = stages.find((stage) => name.includes(`-${folderName(stage.name)}`)) ?? stages[0];
      return byStage(readLines<Line>(path.join(folder.reports, name)), stages, named, stats.birthtimeMs);
    });
}

/** A wrapped command has one file for all its stages, and marks in it where each begins. */
function byStage(lines: Line[], stages: Stage[], first: Stage | undefined, beganAt: number): OwnReport[] {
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
