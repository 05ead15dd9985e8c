import { constants } from "node:os";
import { readWrapFlags, type WrapFlags } from "@/lib/runner/config/wrap-flags";
import { remember, userStateDirectory, wrappedJob } from "@/lib/runner/config/wrapped-job";
import { sayOutcome, type RunOutcome } from "@/lib/runner/reporting/run-outcome";
import { runJob } from "@/lib/runner/runs/run-job";
import { causeOf } from "@/lib/runner/system/cause-of";
import { exitCodeOf } from "./program";
import { wrappingHost, thisStart } from "./this-host";

export async function wrap(flags: WrapFlags, command: string[]): Promise<void> {
  const { period, ...wrapping } = readWrapFlags(flags, command, process.env);
  const host = wrappingHost();
  const stateDirectory = userStateDirectory();
  try {
    remember(wrapping, stateDirectory);
  } catch (error) {
    host.say(`Warning: this host could not save the command, which a resume will need (${causeOf(error)}).`);
  }

  const outcome = await runJob(
    host,
    wrappedJob(wrapping, stateDirectory),
    await thisStart(period, { withInput: true }),
  );
  sayOutcome(host, outcome, { quiet: true });
  endLikeTheCommand(outcome);
}

/** The runner's own code stands only where the command did not fail by itself. */
function endLikeTheCommand(outcome: RunOutcome): void {
  const { exitCode, ownExitCode, signal } = outcome.ending;
  const code = ownExitCode ?? (exitCode || (outcome.stop ? exitCodeOf(outcome) : 0));
  process.exitCode = signal ? 128 + constants.signals[signal] : code;
  if (!signal) return;
  process.once("exit", () => {
    // Node ignores or handles some signals itself. Taking away the last listener restores the system's default.
    if (signal !== "SIGKILL") process.on(signal, () => undefined).removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}
