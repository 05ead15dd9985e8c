import type { Effect, Report, StageState } from "../report";

/** How a job tells of its stages. */
export const STYLES = [
  /** The last stage that succeeded, and one that failed. */
  "lastStage",
  /** Every state in every record, as our runner and the connectors do. */
  "all states",
  /** The same without `reused` and `not_needed`, as someone would who knows only the other four. */
  "four states",
  /** Only the states that have changed, so that a lost record is never made up for. */
  "changes",
] as const;

export type Style = (typeof STYLES)[number];

/** What has truly become of one run's stages, and what its records say of that. */
export class StageReports {
  readonly states = new Map<string, StageState>();
  usedWorkFolder = false;
  private readonly told = new Map<string, StageState>();
  private readonly effects = new Map<string, Effect>();
  private lastStage?: string;
  private failedStage?: string;

  constructor(private readonly style: Style) {}

  is(stage: string, ...states: StageState[]): boolean {
    return states.includes(this.states.get(stage)!);
  }

  set(stage: string, state: StageState): void {
    this.states.set(stage, state);
    if (state === "succeeded" || state === "not_needed") this.lastStage = stage;
    if (state === "failed") this.failedStage ??= stage;
  }

  setEffect(stage: string, state: Effect["state"]): void {
    this.effects.set(stage, { key: "default", stage, state });
  }

  report(status: Report["status"]): Report {
    const { lastStage, failedStage, style } = this;
    const words = [...this.states].flatMap(([stage, state]): [string, StageState][] => {
      if (style === "all states") return [[stage, state]];
      if (state === "reused" || (style === "changes" && this.told.get(stage) === state)) return [];
      this.told.set(stage, state);
      return [[stage, state === "not_needed" && style === "four states" ? "skipped" : state]];
    });
    return {
      status,
      effects: [...this.effects.values()],
      ...(style === "lastStage" ? { lastStage } : { stageStates: Object.fromEntries(words) }),
      ...(status === "failed" && { failedStage }),
      ...(this.usedWorkFolder && { usedWorkFolder: true }),
    };
  }
}
