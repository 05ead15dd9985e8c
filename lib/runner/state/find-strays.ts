import { readFile, readdir } from "node:fs/promises";
import type { RunProcess } from "./live-stages";

/**
 * Live processes that were given one of these runs' IDs, found by their environment where the system shows it. No marker
 * names a child that left its stage's group, nor a stage whose runner died in the moment after starting it.
 */
export async function findStrays(runIds: string[]): Promise<RunProcess[]> {
  const pids = (await readdir("/proc").catch(() => [])).filter((name) => /^\d+$/.test(name));
  const strays: RunProcess[] = [];
  for (const pid of pids) {
    const variables = (await readFile(`/proc/${pid}/environ`, "utf8").catch(() => "")).split("\0");
    const valueOf = (name: string): string | undefined =>
      variables.find((variable) => variable.startsWith(`${name}=`))?.slice(name.length + 1);
    const runId = valueOf("RESUMEGATE_RUN_ID");
    if (!runId || !runIds.includes(runId)) continue;
    strays.push({ runId, what: valueOf("RESUMEGATE_STAGE") ?? "child", pid: Number(pid), alive: true });
  }
  return strays;
}
