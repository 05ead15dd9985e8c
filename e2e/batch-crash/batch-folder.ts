import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { readProcLink } from "@/lib/runner/system/process-group";
import { until } from "../crash/until";
import { BIN } from "../support/server";
import type { Step, Victim } from "./plan";

const JOB_FOLDER = path.join(import.meta.dirname, "job");
export const JOB = path.join(JOB_FOLDER, "job.sh");
const LOOK_EVERY_MS = 20;
/** One for each process that can be waiting at the gate, and some to spare. */
const WAKE_UPS = "\n".repeat(8);

export interface ServerControl {
  /** Calls `justBefore` once the kill is certain to follow. */
  kill(justBefore: () => void): Promise<void>;
  restart(): Promise<void>;
}

export interface Played {
  code: number | null;
  /** The steps whose points were reached, and of those the kills that found their victim alive. */
  reached: Step[];
  struck: Step[];
  /** Whether the job's command was started, and whether it began an item. */
  started: boolean;
  began: boolean;
  output: string;
}

/** The folder in which one batch's job runs, with its list, its traps and its destination. */
export class BatchFolder {
  private readonly gate: number;

  constructor(readonly folder: string) {
    for (const part of ["traps", "refusals"]) fs.mkdirSync(this.file(part), { recursive: true });
    this.write("destination");
    this.write("cursor", "0\n");
    execFileSync("mkfifo", [this.file("gate")]);
    this.gate = fs.openSync(this.file("gate"), "r+");
  }

  file = (name: string) => path.join(this.folder, name);
  has = (name: string) => fs.existsSync(this.file(name));
  write = (name: string, text = "") => fs.writeFileSync(this.file(name), text);
  remove = (name: string) => fs.rmSync(this.file(name), { recursive: true, force: true });
  /** Each ID as often as it has arrived. */
  arrived = () => fs.readFileSync(this.file("destination"), "utf8").split("\n").filter(Boolean);

  prepare(list: string[], refusals: string[]): void {
    this.write("list", `${list.join("\n")}\n`);
    for (const name of fs.readdirSync(this.file("refusals"))) this.remove(`refusals/${name}`);
    for (const id of refusals) this.write(`refusals/${id}`);
  }

  /** Runs a command here, and takes each step whose point is reached. It returns when no process is left, orphans included. */
  async play(command: string[], env: object, steps: Step[] = [], server?: ServerControl): Promise<Played> {
    for (const name of ["started", "began"]) this.remove(name);
    for (const { point } of steps) this.write(`traps/${point}`);
    const { parent, exited } = this.start(command, env);
    const hasEnded = () => parent.exitCode !== null || parent.signalCode !== null;
    const [reached, struck]: [Step[], Step[]] = [[], []];
    let isServerDown = false;

    const take = async (step: Step, held: number, loop: number): Promise<boolean> => {
      const { point, victim, afterMs } = step;
      const letGo = () => afterMs !== undefined && this.release(point);
      if (victim === null || victim === "server") {
        if (!server || isServerDown === (victim === "server")) return false;
        await (victim ? server.kill(letGo) : server.restart());
        isServerDown = victim === "server";
        return isServerDown && !hasEnded();
      }
      letGo();
      if (afterMs) await setTimeout(afterMs);
      const wasHit = await this.kill(victim, { held, loop, runner: parent.pid! });
      return wasHit && (!victim.startsWith("runner") || (await exited) === null);
    };

    await until(
      () => `the end of ${command.join(" ")} in ${this.folder}:\n${this.output()}`,
      async () => {
        for (const step of steps) {
          const [held, loop] = this.whoIsAt(step.point);
          if (!held || !loop) continue;
          // What is left of a run that has been killed goes on in peace.
          if (!hasEnded() && !reached.includes(step)) {
            reached.push(step);
            if (await take(step, held, loop)) struck.push(step);
          }
          this.release(step.point);
        }
        return hasEnded() && this.processes().length === 0;
      },
      LOOK_EVERY_MS,
    );
    for (const { point } of steps) this.remove(`traps/${point}`);
    if (isServerDown) await server!.restart();
    const [started, began] = [this.has("started"), this.has("began")];
    return { code: await exited, reached, struck, started, began, output: this.output() };
  }

  async close(): Promise<void> {
    await this.killAll();
    fs.closeSync(this.gate);
  }

  private start([program, ...args]: string[], env: object) {
    const output = fs.openSync(this.file("output"), "w");
    const common = { PATH: process.env.PATH, HOME: this.folder, JOB_FOLDER, NODE: process.execPath, BIN };
    const parent = spawn(program!, args, {
      cwd: this.folder,
      env: { ...common, PYTHONPATH: path.resolve(BIN, "../../dist"), ...env } as any,
      stdio: ["ignore", "ignore", output],
    });
    fs.closeSync(output);
    return { parent, exited: once(parent, "exit").then(([code]) => code as number | null) };
  }

  private output = () => fs.readFileSync(this.file("output"), "utf8");

  /** The process that is held there and its parent, or nothing. */
  private whoIsAt(point: string): number[] {
    const text = this.has(`traps/${point}`) ? fs.readFileSync(this.file(`traps/${point}`), "utf8") : "";
    return text.endsWith("\n") ? text.split(" ").map(Number) : [];
  }

  private release(point: string): void {
    this.remove(`traps/${point}`);
    fs.writeSync(this.gate, WAKE_UPS);
  }

  /** A process is known by its folder, because the runner's children have groups of their own, and IDs are used again. */
  private livesHere = (pid: number) => readProcLink(`${pid}/cwd`) === this.folder;
  private processes = () => fs.readdirSync("/proc").map(Number).filter(Boolean).filter(this.livesHere);

  private killOne(pid: number): boolean {
    try {
      return this.livesHere(pid) && process.kill(pid, "SIGKILL");
    } catch {
      // It has only just ended.
      return false;
    }
  }

  private killAll(): Promise<void> {
    return until("every process to die", () => this.processes().filter((pid) => this.killOne(pid)).length === 0, 5);
  }

  private async kill(victim: Exclude<Victim, "server">, pids: Record<"held" | "loop" | "runner", number>) {
    if (victim !== "runner and children") return this.killOne(pids[victim]);
    // The runner first, or it could still report its child's death.
    const [wasHit] = [pids.runner, ...this.processes()].map((pid) => this.killOne(pid));
    await this.killAll();
    return wasHit!;
  }
}
