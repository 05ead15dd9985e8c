import type { ProbeRequest } from "@/lib/protocol/probes";
import type { Finding } from "@/lib/rules/decision/findings";
import type { Host } from "@/lib/runner/config/host";
import { findHostJob } from "@/lib/runner/config/host-jobs";
import { probePeriod } from "@/lib/runner/probes/probe-period";
import { isRefused } from "@/lib/runner/server/server-client";
import { readKeptOutput } from "@/lib/runner/state/kept-output";
import { keepHeldPeriod } from "@/lib/runner/state/known-job";
import { jobFolder } from "@/lib/runner/state/period-folder";
import { causeOf } from "@/lib/runner/system/cause-of";

/** Looks at a stop with the checks that the file holds now, and reports what it found. Output goes only where a person asked for it. */
export async function answerProbe(
  host: Host,
  { name: agent, configFile }: { name: string; configFile?: string },
  request: ProbeRequest,
): Promise<void> {
  const { job, period, version, round, outputOf } = request;
  let findings: Finding[];
  let text: string | null = null;
  try {
    const hostJob = findHostJob(configFile, job);
    keepHeldPeriod(jobFolder(hostJob), period, "stopped");
    if (outputOf) text = readKeptOutput(hostJob, period, outputOf);
    findings = await probePeriod(host, hostJob, request);
  } catch (error) {
    findings = [{ probe: "process", result: "cannot_tell", detail: causeOf(error) }];
  }
  if (host.signal.aborted) return;
  const body = { job, period, version, round, agent, findings, output: outputOf && { runId: outputOf, text } };
  await host.server.callOnce("POST", "/probes", { body }).catch((error: unknown) => {
    // The period has moved on, and is asked about again if it is still a stop.
    if (!isRefused(error, 409)) throw error;
  });
}
