import type { Host } from "@/lib/runner/host";
import { readServerAddress } from "@/lib/runner/server-address";
import { ServerClient } from "@/lib/runner/server-client";
import { say } from "./say";
import { stopSignal } from "./stop-signal";

export function thisHost(): Host {
  const server = new ServerClient(readServerAddress(process.env));
  return { server, env: process.env, showOutput: true, signal: stopSignal(), say };
}
