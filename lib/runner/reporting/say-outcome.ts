import { decisionPath } from "@/lib/protocol/links";
import type { Host } from "@/lib/runner/config/host";
import type { RunOutcome } from "./run-outcome";

/** `quiet` says nothing of a run that finished and is reported, since cron mails whatever a job prints. */
export function sayOutcome(host: Host, outcome: RunOutcome, { quiet = false } = {}): void {
  const { job, period, stop, refused, unreported, journaled } = outcome;
  const link = `${host.server.url}${decisionPath(job, refused?.period ?? period)}`;
  if (refused) host.say(`Refused, and nothing was run (${job}, ${period}): ${stop} See ${link}`);
  else if (stop) host.say(`Stopped (${job}, ${period}): ${stop}`);
  else if (!quiet) host.say(`Finished (${job}, ${period})`);

  if (unreported && journaled) {
    host.say(
      `Its records wait in this host's journal for the next run, the agent or "resumegate flush". ${unreported}`,
    );
  } else if (unreported) host.say(`The run's end is not recorded, so the server cannot show it. ${unreported}`);
  if (!refused && (stop || (unreported && !journaled))) host.say(`Do not just run it again. Decide at ${link}`);
}
