import { mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { removeFolder } from "./clean-up";
import { startServer } from "./server";

const SHIFTED_CLOCK = fileURLToPath(new URL("../safety/shifted-clock.cjs", import.meta.url));

export const PATIENTLY = { timeout: 30_000 };

/** A real server for one test, whose clock starts at `start` and can be set while it runs. */
export async function shiftedServer(start: string, env: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "resumegate-test-"));
  const file = join(folder, "shift");
  function set(time: string) {
    writeFileSync(`${file}.new`, String(Date.parse(time) - Date.now()));
    renameSync(`${file}.new`, file);
  }
  set(start);
  const server = await startServer({
    env: { ...env, NODE_OPTIONS: `--require "${SHIFTED_CLOCK}"`, SAFETY_CLOCK: file },
  });
  onTestFinished(async () => {
    await server.stop();
    await removeFolder(folder);
  });
  const health = async () =>
    (await fetch(`${server.url}/api/health`, { headers: { connection: "close" } })).json() as any;
  return {
    server,
    health,
    set,
    /** Sets the clock, and waits until the watcher has finished a pass by it. */
    async stepTo(time: string) {
      set(time);
      const gap = async () => Math.abs(Date.parse((await health()).watcher.lastPassAt) - Date.parse(time));
      await expect.poll(gap, PATIENTLY).toBeLessThan(PATIENTLY.timeout);
    },
  };
}
