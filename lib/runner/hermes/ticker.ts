import { join } from "node:path";
import { readIfThere } from "@/lib/runner/system/durable-files";

const STALE_MS = 200_000;

function readBeat(home: string, name: string): number | null {
  const seconds = Number.parseFloat(readIfThere(join(home, "cron", name)) ?? "");
  return seconds > 0 && seconds < 1e11 ? seconds * 1000 : null;
}

/** Why Hermes is starting no jobs, if it is not. */
export function tickerFault(home: string, now: number): string | null {
  const beat = readBeat(home, "ticker_heartbeat");
  const success = readBeat(home, "ticker_last_success");
  const when = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;
  if (beat === null)
    return "Hermes' ticker has left no heartbeat, so it may be starting no jobs. Is its gateway running?";
  if (now - beat > STALE_MS) return `Hermes' ticker has stopped: its last heartbeat was at ${when(beat)}.`;
  if (success !== null && beat - success > STALE_MS)
    return `Hermes' ticker runs, but every tick since ${when(success)} has failed.`;
  return null;
}
