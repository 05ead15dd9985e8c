import { mkdirSync, mkdtempSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { join } from "node:path";

export const whole = (value: number): string => Math.round(value).toLocaleString("en");

export function row(measure: string, ours: string, bare = ""): void {
  console.log(`${measure.padEnd(52)}${ours.padEnd(30)}${bare}`);
}

export function describeMachine(): string {
  const memory = `${whole(totalmem() / 2 ** 30)} GiB`;
  return `${cpus().length} cores (${cpus()[0]?.model}), ${memory}, Node ${process.version}, load ${loadavg()[0]?.toFixed(2)}`;
}

/** Beside the checkout and not in the temporary folder, which may be in memory, where a sync costs nothing. */
export function makeScratch(): string {
  mkdirSync("data", { recursive: true });
  return mkdtempSync(join("data", "bench-"));
}
