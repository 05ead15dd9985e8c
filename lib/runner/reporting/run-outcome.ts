import { decisionPath } from "@/lib/protocol/links";
import type { Report } from "@/lib/rules/decision/report";
import type { Host } from "@/lib/runner/config/host";
import type { Refusal } from "@/lib/runner/state/journal";

/** What a run's last record adds, and how a wrapped command itself ended, which is how its runner ends. */
export type Ending = Report & {
  signal?: NodeJS.Signals;
  /** Set where it is not `exitCode`, as when a pipeline's first member failed and its last did not. */
  ownExitCode?: number;
};

export interface RunOutcome {
  job: string;
  period: string;
  runId: string;
  /** Why it stopped or was refused; null if it finished. */
  stop: string | null;
  refused: Refusal | null;
  ending: Ending;
  /** Why the server does not have its last record; null if it does. */
  unreported: string | null;
  /** Its last record is in this host's journal. */
  journaled: boolean;
}

/** `quiet` says nothing of a run that finished and is reported, since cron mails whatever a job prints. */
export function sayOutcome(host: Host, outcome: RunOutcome, { quiet = false } = {}): void {
  const { job, period, stop, refused, unreported, journaled } = outcome;
  const link = `${host.server.url}${decisionPath(job, refused?.period ?? period)}`;
  if (refused) host.say(`Refused, and nothing was run (${job}, ${period}): ${stop} See ${link}`);
  else if (stop) host.say(`Stopped (${job}, ${period}): ${stop}`);
  else if (!quiet) host.say(`Finished (${job}, ${period})`);

  if (unreported && journaled) {
    host.say(
      `The run's records are saved on this host. The next run, the agent or "resumegate flush" will send them. ${unreported}`,
    );
  } else if (unreported)
    host.say(`The end of the run could not be recorded, so the server cannot show it. ${unreported}`);
  if (!refused && (stop || (unreported && !journaled)))
    host.say(`Do not simply run it again. Decide what to do at ${link}`);
}
