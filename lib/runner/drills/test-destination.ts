import type { DrillConfig } from "@/lib/runner/config/config-schema";
import { LogTail } from "@/lib/runner/system/log-tail";
import { pause } from "@/lib/runner/system/pause";
import { askCommand, runCommand, type Question } from "@/lib/runner/system/run-command";

const LONGEST_COMMAND_SECONDS = 120;

/** How many of the period's results each writing stage has at its test destination. */
export type Counts = Record<string, number>;

type Setting = Pick<Question, "directory" | "env" | "signal">;

/** Runs the drill section's own commands. One that fails throws, so that a failed look is never taken for a zero. */
export class TestDestination {
  constructor(
    private readonly drill: DrillConfig,
    private readonly setting: Setting,
  ) {}

  /** Returns, once it has printed something, what ends it. */
  async serve(): Promise<() => Promise<unknown>> {
    if (!this.drill.serve) return async () => undefined;
    const [ending, log] = [new AbortController(), new LogTail()];
    let hasEnded = false;
    const command = { ...this.setting, run: this.drill.serve, signal: ending.signal, output: log };
    const ended = runCommand(command).finally(() => (hasEnded = true));
    const stop = (): Promise<unknown> => {
      ending.abort("the trial is over");
      return ended;
    };

    const deadline = performance.now() + LONGEST_COMMAND_SECONDS * 1000;
    while (!`${log}`.includes("\n") && !hasEnded && !this.setting.signal.aborted && performance.now() < deadline) {
      await pause(20);
    }
    if (!hasEnded && `${log}`.includes("\n")) return stop;
    await stop();
    throw new Error(`The drill's serve ended, or never printed a line. ${`${log}`.trim().slice(-500)}`);
  }

  async do(step: "setUp" | "removeInput"): Promise<void> {
    await this.ask(step, this.drill[step]);
  }

  /** Also after Ctrl-C. */
  async tearDown(): Promise<void> {
    await this.ask("tearDown", this.drill.tearDown, { signal: new AbortController().signal });
  }

  /** The repair is made whatever happens, because a test destination can outlive the drill. */
  async whileBroken<Result>(stage: string, act: () => Promise<Result>): Promise<Result> {
    const commands = this.drill.destinations[stage];
    await this.ask(`break for ${stage}`, commands?.break);
    return act().finally(() =>
      this.ask(`repair for ${stage}`, commands?.repair, { signal: new AbortController().signal }),
    );
  }

  async count(): Promise<Counts> {
    const counts: [string, number][] = [];
    for (const [stage, { count }] of Object.entries(this.drill.destinations)) {
      const printed = await this.ask(`count for ${stage}`, count);
      if (!/^\d+$/.test(printed)) throw new Error(`The drill's count for ${stage} printed "${printed}", not a number.`);
      counts.push([stage, Number(printed)]);
    }
    return Object.fromEntries(counts);
  }

  private async ask(name: string, run: Question["run"] | undefined, changes: Partial<Setting> = {}): Promise<string> {
    if (!run) return "";
    const reply = await askCommand({ ...this.setting, ...changes, run, timeoutSeconds: LONGEST_COMMAND_SECONDS });
    if (reply.code !== 0) throw new Error(`The drill's ${name} ${reply.ending}. ${reply.lastLine}`.trim());
    return reply.lastLine;
  }
}
