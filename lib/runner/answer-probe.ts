import type { Finding } from "@/lib/decision/findings";
import type { ProbeRequest } from "@/lib/probes/views";
import { causeOf } from "./cause-of";
import type { Host } from "./host";
import { findHostJob } from "./host-jobs";
import { probePeriod } from "./probes/probe-period";
import { isRefused } from "./server-client";

/** Looks at a stop with the checks that the file holds now, and reports what it found. */
export async function answerProbe(
  host: Host,
  { name: agent, configFile }: { name: string; configFile?: string },
  request: ProbeRequest,
): Promise<void> {
  const { job, period, version, round } = request;
  let findings: Finding[];
  try {
    findings = await probePeriod(host, findHostJob(configFile, job), request);
  } catch (error) {
    findings = [{ probe: "process", result: "cannot_tell", detail: causeOf(error) }];
  }
  if (host.signal.aborted) return;
  const body = { job, period, version, round, agent, findings };
  await host.server.callOnce("POST", "/probes", { body }).catch((error: unknown) => {
    // The period has moved on, and is asked about again if it is still a stop.
    if (!isRefused(error, 409)) throw error;
  });
}
