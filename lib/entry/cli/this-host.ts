import { causeOf } from "@/lib/runner/cause-of";
import type { Host } from "@/lib/runner/host";
import { readServerAddress } from "@/lib/runner/server-address";
import { type ServerAddress, ServerClient } from "@/lib/runner/server-client";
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
