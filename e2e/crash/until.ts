import { setTimeout } from "node:timers/promises";

// It only catches a hang.
const PATIENCE_MS = 180_000;

export async function until(what: string | (() => string), holds: () => unknown, everyMs = 50): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > deadline)
      throw new Error(`Gave up waiting for ${typeof what === "string" ? what : what()}.`);
    await setTimeout(everyMs);
  }
}
