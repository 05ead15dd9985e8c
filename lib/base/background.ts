import { setTimeout } from "node:timers/promises";
import { log } from "./log";

export interface NamedTasks {
  /** Does nothing while a task of this name is under way. */
  begin(name: string, work: () => Promise<unknown>): void;
  allEnded(): Promise<void>;
}

/** Background work that is begun again and again. A fault is logged once, however long it lasts. */
export function namedTasks(failure: (name: string) => string, afterFault?: () => Promise<unknown>): NamedTasks {
  const underWay = new Map<string, Promise<unknown>>();
  const failing = new Set<string>();

  async function attempt(name: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      failing.delete(name);
    } catch (error) {
      if (!failing.has(name)) log.error(error, failure(name));
      failing.add(name);
      await afterFault?.();
    }
  }

  return {
    begin(name, work) {
      if (underWay.has(name)) return;
      const task = attempt(name, work).finally(() => underWay.delete(name));
      underWay.set(name, task);
    },
    async allEnded() {
      while (underWay.size > 0) await Promise.all(underWay.values());
    },
  };
}

/** Waits between two rounds of background work. Gives false, at once, when the work is to stop. */
export function rest(ms: number, stopping: AbortSignal): Promise<boolean> {
  return setTimeout(ms, true, { signal: stopping }).catch(() => false);
}
