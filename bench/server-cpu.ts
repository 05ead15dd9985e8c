import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { cpuMs } from "./cpu-time";

export interface CpuMeter {
  /** False where PostgreSQL runs on another machine, or in a container. */
  seesDatabase: boolean;
  /** The milliseconds that the server's threads, and its sessions in PostgreSQL, spend during the work. */
  during(work: () => Promise<unknown>): Promise<number>;
  close(): Promise<void>;
}

/** Nothing for a session that has just ended, or that is not on this machine. */
function sessionCpu(pid: number): [number, number][] {
  try {
    return readFileSync(`/proc/${pid}/comm`, "utf8").startsWith("post") ? [[pid, cpuMs(pid)]] : [];
  } catch {
    return [];
  }
}

export async function meterCpu(pid: number, databaseUrl: string): Promise<CpuMeter> {
  const client = databaseUrl ? new pg.Client({ connectionString: databaseUrl }) : null;
  await client?.connect();
  async function spent(): Promise<Map<number, number>> {
    const found = await client?.query<{ pid: number }>(
      `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL`,
    );
    return new Map([[pid, cpuMs(pid)], ...(found?.rows ?? []).flatMap((session) => sessionCpu(session.pid))]);
  }
  return {
    seesDatabase: !client || (await spent()).size > 1,
    async during(work) {
      const before = await spent();
      await work();
      return [...(await spent())].reduce((sum, [each, time]) => sum + time - (before.get(each) ?? 0), 0);
    },
    close: async () => client?.end(),
  };
}

const QUIET_MS = 3000;

/** Waits until its work in the background has ended. */
export async function untilQuiet(meter: CpuMeter): Promise<void> {
  while ((await meter.during(() => setTimeout(QUIET_MS))) > QUIET_MS / 20);
}
