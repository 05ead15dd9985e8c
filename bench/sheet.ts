import { cpus, loadavg, totalmem } from "node:os";

export const whole = (value: number): string => Math.round(value).toLocaleString("en");
export const ms = (value: number): string => `${value < 10 ? value.toFixed(1) : whole(value)} ms`;

export function row(measure: string, ours: string, other = "", goal = ""): void {
  console.log(`${`${measure} `.padEnd(54)}${`${ours} `.padEnd(26)}${`${other} `.padEnd(24)}${goal}`.trimEnd());
}

export function verdict(goal: string, met: boolean): string {
  return `${met ? "met" : "MISSED"}: ${goal}`;
}

export const NO_PEER = "not judged: no peer";

export const machineLoad = (): string => `load ${loadavg()[0]?.toFixed(2)}`;

export function describeMachine(): string {
  const memory = `${whole(totalmem() / 2 ** 30)} GiB`;
  return `${cpus().length} cores (${cpus()[0]?.model}), ${memory}, Node ${process.version}, ${machineLoad()}`;
}
