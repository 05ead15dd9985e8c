import { Problem } from "@/lib/base/errors";

// A file is held in memory while it is imported, so the bound is each server's own. Nothing else rests on it.
const AT_ONCE = 2;
const MOST_WAITING = 16;
const RETRY_SECONDS = 30;

let running = 0;
const waiting: (() => void)[] = [];

export async function takeTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (running < AT_ONCE) running += 1;
  else if (waiting.length < MOST_WAITING) await new Promise<void>((resolve) => waiting.push(resolve));
  else throw new Problem("too_many", "Too many imports are waiting. Try again in a moment.", [], RETRY_SECONDS);
  try {
    return await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running -= 1;
  }
}
