import { joinPhrases, type Phrase } from "@/lib/base/statement";
import type { DrillConfig } from "@/lib/runner/config/config-schema";
import { StatedError } from "@/lib/runner/system/cause-of";
import { LogTail } from "@/lib/runner/system/log-tail";
import { pause } from "@/lib/runner/system/pause";
import { askCommand, runCommand, type Question } from "@/lib/runner/system/run-command";
import { drillSays } from "./drill-says";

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
    throw new StatedError(joinPhrases([drillSays("serveEnded"), `${log}`.trim().slice(-500)]));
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
    await this.ask(drillSays("commandFor", { name: "break", stage }), commands?.break);
    return act().finally(() =>
      this.ask(drillSays("commandFor", { name: "repair", stage }), commands?.repair, {
        signal: new AbortController().signal,
      }),
    );
  }

  async count(): Promise<Counts> {
    const counts: [string, number][] = [];
    for (const [stage, { count }] of Object.entries(this.drill.destinations)) {
      const printed = await this.ask(drillSays("commandFor", { name: "count", stage }), count);
      if (!/^\d+$/.test(printed)) throw new StatedError(drillSays("notANumber", { stage, printed }));
      counts.push([stage, Number(printed)]);
    }
    return Object.fromEntries(counts);
  }

  private async ask(name: Phrase, run: Question["run"] | undefined, changes: Partial<Setting> = {}): Promise<string> {
    if (!run) return "";
    const reply = await askCommand({ ...this.setting, ...changes, run, timeoutSeconds: LONGEST_COMMAND_SECONDS });
    if (reply.code !== 0)
      throw new StatedError(joinPhrases([drillSays("command", { name, did: reply.ending }), reply.lastLine]));
    return reply.lastLine;
  }
}
