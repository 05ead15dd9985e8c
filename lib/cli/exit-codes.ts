import type { RunOutcome } from "@/lib/runner/run-stages";

export const EXIT_CODES = { finished: 0, error: 1, stopped: 2, finishedUnreported: 3 } as const;

export function exitCodeOf({ stop, unreported }: RunOutcome): number {
  if (stop) return EXIT_CODES.stopped;
  return unreported ? EXIT_CODES.finishedUnreported : EXIT_CODES.finished;
}
