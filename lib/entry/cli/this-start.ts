import { isatty } from "node:tty";
import type { Start } from "@/lib/runner/runs/start";
import { readStartStreams } from "@/lib/runner/streams/read-start-streams";

/** This process as a job's start. Only a wrapped command is given its input. */
export async function thisStart(
  period: string | undefined,
  { withInput }: { withInput: boolean },
): Promise<Partial<Start>> {
  const at = Math.round(Date.now() - process.uptime() * 1000);
  return { at, period, atTerminal: isatty(0) || isatty(2), streams: await readStartStreams({ withInput }) };
}
