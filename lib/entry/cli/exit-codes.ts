import type { RunOutcome } from "@/lib/runner/reporting/run-outcome";

/** `refused` is EX_TEMPFAIL of sysexits.h. */
export const EXIT_CODES = { finished: 0, error: 1, stopped: 2, finishedUnreported: 3, refused: 75 } as const;

export function exitCodeOf({ refused, stop, unreported, journaled }: RunOutcome): number {
  if (refused) return EXIT_CODES.refused;
  if (stop) return EXIT_CODES.stopped;
  return unreported && !journaled ? EXIT_CODES.finishedUnreported : EXIT_CODES.finished;
}
