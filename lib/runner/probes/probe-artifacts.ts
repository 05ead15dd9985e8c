import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Finding } from "@/lib/rules/decision/findings";
import type { HostJob } from "@/lib/runner/config/load-config";
import { lookAtFile } from "./look-at-file";
import type { OwnReport } from "./own-reports";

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
  const cannotTell = (detail: string): Finding => ({ ...about, result: "cannot_tell", detail });
  const file = location.startsWith("file:///") ? fileURLToPath(location) : location;
  if (/^[a-z][\w+.-]*:\/\//i.test(file)) return cannotTell("It is not a file on this host.");

  const look = await lookAtFile(path.resolve(job.directory, file));
  if (look.result !== "found") {
    // It may be an ID at some service, or lie in a folder to which the stage changed.
    return path.isAbsolute(file)
      ? { ...about, ...look }
      : cannotTell("It is not a full path, and no such file is in the job's folder.");
  }

  const seen = { ...about, modifiedAt: look.modifiedAt, bytes: look.bytes, sha256: look.sha256 };
  if (typeof recorded === "string") {
    if (recorded.toLowerCase() === look.sha256) return { ...seen, result: "found" };
    return { ...seen, result: "differs", detail: `The run recorded the hash ${recorded}.` };
  }
  if (Date.parse(look.modifiedAt) < beganAt - CLOCK_SLACK_MS) {
    return { ...seen, result: "cannot_tell", detail: "A file is there, but it is older than the run." };
  }
  if (look.bytes === 0) return { ...seen, result: "cannot_tell", detail: "A file is there, but it is empty." };
  return {
    ...seen,
    result: "found",
    detail: "The run recorded no hash, so this does not show that the file is whole.",
  };
}
