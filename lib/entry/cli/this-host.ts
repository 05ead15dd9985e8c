import { isatty } from "node:tty";
import type { Host } from "@/lib/runner/config/host";
import type { Start } from "@/lib/runner/runs/start";
import { readServerAddress, ServerClient, type ServerAddress } from "@/lib/runner/server/server-client";
import { readStartStreams } from "@/lib/runner/streams/read-start-streams";
import { causeOf } from "@/lib/runner/system/cause-of";
import { say, stopSignal } from "./program";

export function thisHost(address: ServerAddress = readServerAddress(process.env)): Host {
  return { server: new ServerClient(address), env: process.env, showOutput: true, signal: stopSignal(), say };
}

/** A wrapped command ran before it had an address and a token, so a missing one counts as an outage. */
export function wrappingHost(): Host {
  try {
    return thisHost();
  } catch (error) {
    return thisHost({ url: "", token: "", flaw: causeOf(error) });
  }
}

/** This process as a job's start. Only a wrapped command is given its input. */
export async function thisStart(
  period: string | undefined,
  { withInput }: { withInput: boolean },
): Promise<Partial<Start>> {
  const at = Math.round(Date.now() - process.uptime() * 1000);
  return { at, period, atTerminal: isatty(0) || isatty(2), streams: await readStartStreams({ withInput }) };
}
