import { MOST_REQUESTS_WAITING, tooMuchWaiting } from "@/lib/base/errors";

const MOST_AT_ONCE = 16;

const callers = new Map<string, { working: number; waiting: (() => void)[] }>();

/** Lets only a few of one caller's requests at the database at once, so that another's never queues behind them all. */
export async function inTurn<Result>(caller: string, work: () => Result | Promise<Result>): Promise<Result> {
  const line = callers.get(caller) ?? { working: 0, waiting: [] };
  callers.set(caller, line);
  if (line.working < MOST_AT_ONCE) line.working += 1;
  else if (line.waiting.length >= MOST_REQUESTS_WAITING) throw tooMuchWaiting();
  else await new Promise<void>((resolve) => line.waiting.push(resolve));
  try {
    return await work();
  } finally {
    const next = line.waiting.shift();
    if (next) next();
    else if (--line.working === 0) callers.delete(caller);
  }
}
