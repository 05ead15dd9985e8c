import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { PeriodFolder } from "./period-folder";
import { groupIsAlive, identify } from "./process-group";

// A stage outlives a runner that is killed outright. Its marker lets the next run of the period see that.

interface Marker extends ReturnType<typeof identify> {
  runId: string;
  stage: string;
  group: number;
}

export function markStageLive(folder: PeriodFolder, stage: Pick<Marker, "runId" | "stage" | "group">): void {
  writeFileSync(markerFile(folder, stage.runId), JSON.stringify({ ...stage, ...identify(stage.group) }));
}

export function markStageEnded(folder: PeriodFolder, runId: string): void {
  try {
    rmSync(markerFile(folder, runId));
  } catch {
    // A marker whose processes have ended holds nothing back.
  }
}

export function requireNoLiveStage(folder: PeriodFolder): void {
  for (const name of readdirSync(folder.running)) {
    const marker = readMarker(path.join(folder.running, name));
    if (!marker || !isAlive(marker)) continue;
    throw new Error(
      `Stage "${marker.stage}" of run ${marker.runId} is still running on this host, as process group ${marker.group}. ` +
        "Wait for it or end it, then check what it did.",
    );
  }
}

function markerFile(folder: PeriodFolder, runId: string): string {
  return path.join(folder.running, `${runId}.json`);
}

function readMarker(file: string): Marker | null {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as Marker;
  } catch {
    // Removed just now, or cut short by a power failure that ended its stage too.
    return null;
  }
}

function isAlive(marker: Marker): boolean {
  const now = identify(marker.group);
  const leaderIsAnother = now.startTime !== null && now.startTime !== marker.startTime;
  return now.boot === marker.boot && !leaderIsAnother && groupIsAlive(marker.group);
}
