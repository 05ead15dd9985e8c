import path from "node:path";
import type { Finding } from "@/lib/rules/decision/findings";
import type { Environment } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { fillVariables } from "@/lib/runner/system/fill-variables";
import { lookAtFile } from "./look-at-file";
import type { OwnReport } from "./own-reports";

const WITH_HEADER = /\.[ct]sv$/i;
const ONE_ROW_A_LINE = /\.(jsonl|ndjson|txt|log)$/i;

/** The job's `inputFile`, else the full path that a run here gave as its input's ID. With neither there is no finding. */
export async function probeInput(job: HostJob, env: Environment, reports: OwnReport[]): Promise<Finding[]> {
  const read = reports.findLast(({ input }) => Object.keys(input).length > 0)?.input ?? {};
  const reported = typeof read.id === "string" && path.isAbsolute(read.id) ? read.id : undefined;
  const location = job.inputFile
    ? path.resolve(job.directory, fillVariables(job.inputFile, env, requireOneName))
    : reported;
  if (!location) return [];

  const look = await lookAtFile(location);
  if (look.result !== "found") return [{ probe: "input", location, ...look }];

  const { modifiedAt, bytes, lines } = look;
  const rows = WITH_HEADER.test(location) ? Math.max(0, lines - 1) : ONE_ROW_A_LINE.test(location) ? lines : undefined;
  const seen = { probe: "input", location, modifiedAt, bytes, rows } as const;
  // A shell script knows a file's time only to the second.
  const hasChanged = Math.abs(Date.parse(read.modifiedAt ?? modifiedAt) - Date.parse(modifiedAt)) >= 1000;
  if (hasChanged) return [{ ...seen, result: "differs", detail: `The run read the version of ${read.modifiedAt}.` }];
  return [{ ...seen, result: "found", detail: bytes === 0 || rows === 0 ? "It is there, but empty." : undefined }];
}

/** The period is the server's word, and must not lead out of the place that this host's file names. */
function requireOneName(name: string, value: string): void {
  if (name !== "RESUMEGATE_PERIOD" || !/[/\\]|^\./.test(value)) return;
  throw new Error("A period that has a slash or starts with a dot is not put into a path.");
}
