import { statements } from "@/lib/base/statement";

export const startErrors = {
  running: "{period} is running already.",
  done: "{period} is done already.",
  closed: "{period} has been closed.",
  resuming: "A resume of {period} has been requested.",
  may_have_written: "An earlier run of {period} may have written, so a person has to decide.",
  stopped: "{period} has stopped, and a person may be working on it.",
  other_period_running: "The job is still running for {period}.",
  earlier_effect_unknown: "An operation for {period} may or may not have happened, and the notepad depends on it.",
  notepad_restored:
    "The job's notepad was restored from a backup. A person has to confirm its values on the job's Notepad tab.",
  upstream_stopped: "It needs {needed}, which has stopped.",
  upstream_skipped: "It needs {needed}, which was skipped or paused, so a person has to decide.",
  upstream_not_done: "It needs {needed}, which is not done.",
  needs_rejected: "The list of the jobs that it needs was rejected.",
} as const;

export const startError = statements("errors.start", startErrors);
