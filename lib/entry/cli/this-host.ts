import type { Host } from "@/lib/runner/config/host";
import { readServerAddress, ServerClient, type ServerAddress } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import { say } from "./say";
import { stopSignal } from "./stop-signal";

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
