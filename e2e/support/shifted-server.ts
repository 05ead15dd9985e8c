import { expect, onTestFinished } from "vitest";
import { testClock } from "./clock";
import { startServer } from "./server";

export const PATIENTLY = { timeout: 30_000 };

/** A real server for one test, whose clock starts at `start` and can be set while it runs. */
export async function shiftedServer(start: string, env: Record<string, string> = {}) {
  const clock = testClock(Date.parse(start));
  const server = await startServer({ env, clock });
  onTestFinished(server.stop);
  const set = (time: string) => clock.set(Date.parse(time));
  const health = async () =>
    (await fetch(`${server.url}/api/health`, { headers: { connection: "close" } })).json() as any;
  return {
    server,
    health,
    set,
    /** Sets the clock, and waits until the watcher has finished a pass by it. */
    async stepTo(time: string) {
      await set(time);
      const gap = async () => Math.abs(Date.parse((await health()).watcher.lastPassAt) - Date.parse(time));
      await expect.poll(gap, PATIENTLY).toBeLessThan(PATIENTLY.timeout);
    },
  };
}
