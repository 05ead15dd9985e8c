import { spawnSync } from "node:child_process";
import { uptime } from "node:os";
import { identify, processIsAlive } from "@/lib/runner/system/process-group";

/** Hermes allows its own two readings of a start to differ by this many hundredths of a second. */
const DRIFT = 200;
const CLOCK_SLACK_MS = 60_000;

function startByPs(pid: number): number {
  const { stdout } = spawnSync("ps", ["-o", "lstart=", "-p", String(pid)], {
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C" },
  });
  return Date.parse(stdout ?? "");
}

/**
 * Whether the process that took an attempt at `tookAt` still lives. Its ID may be another's by now. On Linux, Hermes
 * notes the start in ticks since boot, and a service can get the same ID and much the same tick at every boot.
 */
export function ownerLives(pid: number | null, startMark: number | null, tookAt: number): boolean {
  if (pid === null || pid <= 0 || !processIsAlive(pid)) return false;
  const ticks = identify(pid).startTime;
  if (ticks === null) return startByPs(pid) <= tookAt + CLOCK_SLACK_MS;
  const bootedAt = Date.now() - uptime() * 1000;
  if (startMark === null) return bootedAt + Number(ticks) * 10 <= tookAt + CLOCK_SLACK_MS;
  return Math.abs(Number(ticks) - startMark) <= DRIFT && bootedAt <= tookAt + CLOCK_SLACK_MS;
}
