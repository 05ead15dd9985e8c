import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { bestEffort, readIfThere } from "@/lib/runner/system/durable-files";

/** Two users or two state folders on one machine share no lock and no journal, so they count as two hosts. */
export function hostKey(stateDirectory: string): string {
  const hash = createHash("sha256").update(`${hostname()}\n${stateDirectory}\n`);
  // Many machines are called localhost.
  bestEffort(() => hash.update(readIfThere("/etc/machine-id") ?? ""));
  return hash.digest("hex").slice(0, 16);
}
