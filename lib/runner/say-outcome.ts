import { decisionPath } from "@/lib/links";
import type { Host } from "./host";
import type { RunOutcome } from "./run-stages";

export function sayOutcome(host: Host, { job, period, stop, unreported }: RunOutcome): void {
  host.say(stop ? `Stopped (${job}, ${period}): ${stop}` : `Finished (${job}, ${period})`);
  if (unreported) host.say(`The run's end is not recorded, so the server cannot show it. ${unreported}`);
  if (!stop && !unreported) return;
  host.say(`Do not just run it again. Decide at ${host.server.url}${decisionPath(job, period)}`);
}
