import {
  DEFAULT_KEY,
  isInLine,
  type Arrival,
  type EffectState,
  type Report,
  type StageState,
  type StartRefusal,
} from "./report";

/** A value and when it was reported. `sequence` is 0 where the record gave its own time, so arrival cannot matter. */
export interface Stamped<Value> {
  at: number;
  sequence: number;
  value: Value;
}

/** `stage` is null where the record left it to the job's stages. */
interface ReportedEffect {
  stage: string | null;
  key: string;
  state: Stamped<EffectState>;
  ref?: Stamped<string>;
}

/** The latest word on a stage. */
export interface ReportedStage {
  stage: string;
  state: Stamped<StageState>;
  /** Each word, the earlier ones too, which said that it ran. */
  begun?: StageState[];
}

type Stamps<Fields> = { [Key in keyof Fields]?: Stamped<NonNullable<Fields[Key]>> };
type End = "succeeded" | "failed" | "unknown";

const DETAILS = [
  "reason",
  "nextOwner",
  "resumeWhen",
  "orderId",
  "host",
  "exitCode",
  "costUsd",
  "notepad",
  "notes",
  "stages",
  "leftRunning",
  "usedWorkFolder",
  "skippedBy",
  "reasonStatement",
  "noteStatements",
] as const;

/**
 * A run's records merged into one value, such that order and repetition change nothing. It is plain JSON and knows
 * nothing of the job, so it can be stored, extended by one record, and read again after the job's stages change.
 */
export interface RunFold {
  /** The last record that was not a refusal, and the last that said `running`. */
  lastSequence: number;
  lastRunningSequence: number;
  seen?: { first: number; last: number; heard: number };
  /** The latest time that can be the run's own: not the arrival of a row that was written long after. */
  workedUntil?: number;
  started?: { first: number; last: number };
  /** The stage that its first record gave as finished, and "" for none. Records of its end do not count. */
  opening?: Stamped<string>;
  running?: Stamped<true>;
  /** The latest `running` that gave its own time. */
  runningUntil?: number;
  end?: Stamped<End>;
  /** The first `succeeded` or `failed`. */
  settledAt?: number;
  lastStages: string[];
  /** The `lastStage` of the latest record that gave one. */
  latestStage?: Stamped<string>;
  failedStages: string[];
  /** Set once a record has given `stageStates`. */
  stageStates?: ReportedStage[];
  input: Stamps<NonNullable<Report["input"]>>;
  artifact: Stamps<NonNullable<Report["artifact"]>>;
  details: Stamps<Pick<Report, (typeof DETAILS)[number]>>;
  effects: ReportedEffect[];
  refusal?: Stamped<{ startedAt: number | null; reason: string | null; host: string | null; why?: StartRefusal }>;
  /** Retention has removed records that are folded in here. None of them is dated after `until`. */
  removed?: { at: number; until: number };
}

/** Every stage that the run's records name as a place that it came to. */
export function namedStages({ lastStages, failedStages, stageStates = [] }: RunFold): string[] {
  return [...lastStages, ...failedStages, ...stageStates.map(({ stage }) => stage)];
}

export const EMPTY_FOLD: RunFold = {
  lastSequence: 0,
  lastRunningSequence: 0,
  lastStages: [],
  failedStages: [],
  input: {},
  artifact: {},
  details: {},
  effects: [],
};

export function compareStamps(a: Stamped<unknown>, b: Stamped<unknown>): number {
  return a.at - b.at || a.sequence - b.sequence;
}

/** Settles a tie in time: the more alarming value wins. Values outside the list are ranked as text, to be repeatable. */
const TIE_ORDER: unknown[] = ["succeeded", "passed", "not_done", "unchecked", "failed", "unknown"];

function later<Value>(kept: Stamped<Value> | undefined, next: Stamped<Value>): Stamped<Value> {
  if (!kept) return next;
  const order = compareStamps(next, kept) || TIE_ORDER.indexOf(next.value) - TIE_ORDER.indexOf(kept.value);
  if (order !== 0) return order > 0 ? next : kept;
  return JSON.stringify(next.value) > JSON.stringify(kept.value) ? next : kept;
}

/** In a tie, the one that claims less. */
function earlier(kept: Stamped<string> | undefined, next: Stamped<string>): Stamped<string> {
  return kept && (compareStamps(kept, next) || (kept.value < next.value ? -1 : 1)) < 0 ? kept : next;
}

/** A refusal that is told twice keeps the most that was said of it. */
function mergeRefusals(kept: RunFold["refusal"], next: NonNullable<RunFold["refusal"]>): RunFold["refusal"] {
  if (!kept) return next;
  const weight = (why?: StartRefusal): string =>
    why ? `${Number(!!why.dropped)}${Number(!why.waits)}${Number(isInLine(why))}${JSON.stringify(why)}` : "";
  const why = weight(kept.value.why) > weight(next.value.why) ? kept.value.why : next.value.why;
  return later({ ...kept, value: { ...kept.value, why } }, { ...next, value: { ...next.value, why } });
}

function mergeEffect(kept: ReportedEffect, next: ReportedEffect): ReportedEffect {
  const [keptConfirmed, nextConfirmed] = [kept.state.value === "confirmed", next.state.value === "confirmed"];
  const state =
    keptConfirmed === nextConfirmed ? later(kept.state, next.state) : keptConfirmed ? kept.state : next.state;
  return { ...kept, state, ref: next.ref ? later(kept.ref, next.ref) : kept.ref };
}

/** One entry for each stage and key, in a fixed order. */
export function mergeEffects(effects: ReportedEffect[]): ReportedEffect[] {
  if (effects.length < 2) return effects;
  const byName = new Map<string, ReportedEffect>();
  for (const effect of effects) {
    const name = `${effect.stage ?? ""}\n${effect.key}`;
    const kept = byName.get(name);
    byName.set(name, kept ? mergeEffect(kept, effect) : effect);
  }
  return [...byName].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, effect]) => effect);
}

/** In a tie in time, the later in this list is the later word: a stage ends after it begins, and a failure is not hidden. */
const STATE_ORDER: StageState[] = ["skipped", "not_needed", "reused", "running", "succeeded", "failed"];

export const isBegun = (state: StageState): boolean => ["running", "succeeded", "failed"].includes(state);

/** One entry for each stage, in a fixed order. */
export function mergeStageStates(words: ReportedStage[]): ReportedStage[] {
  const rank = ({ state }: ReportedStage): number => STATE_ORDER.indexOf(state.value);
  const byStage = new Map<string, ReportedStage>();
  for (const next of words) {
    const kept = byStage.get(next.stage);
    if (!kept) {
      byStage.set(next.stage, next);
      continue;
    }
    const latest = (compareStamps(next.state, kept.state) || rank(next) - rank(kept)) > 0 ? next : kept;
    const begun = STATE_ORDER.filter((state) => [kept, next].some((word) => word.begun?.includes(state)));
    byStage.set(next.stage, begun.length > (latest.begun?.length ?? 0) ? { ...latest, begun } : latest);
  }
  return [...byStage.values()].sort((a, b) => (a.stage < b.stage ? -1 : 1));
}

type Stamp = <Value>(value: Value) => Stamped<Value>;

function mergeFields<Fields extends object>(
  kept: Stamps<Fields>,
  next: Fields | undefined,
  stamp: Stamp,
  keys: readonly string[] = Object.keys(next ?? {}),
): Stamps<Fields> {
  let merged: Record<string, Stamped<unknown> | undefined> | undefined;
  for (const key of keys) {
    const value = next?.[key as keyof Fields];
    if (value === undefined) continue;
    merged ??= Object.assign({}, kept);
    merged[key] = later(merged[key], stamp(value));
  }
  return (merged as Stamps<Fields> | undefined) ?? kept;
}

function reportedEffects({ effects = [], external }: Report, stamp: Stamp): ReportedEffect[] {
  const all: NonNullable<Report["effects"]> = external ? [...effects, { state: external }] : effects;
  return all.map(({ stage, key, state, ref }) => ({
    stage: stage ?? null,
    key: key ?? DEFAULT_KEY,
    state: stamp(state),
    ref: ref === undefined ? undefined : stamp(ref),
  }));
}

function including(list: string[], name: string | undefined): string[] {
  return name === undefined || list.includes(name) ? list : [...list, name].sort();
}

export function addToFold(fold: RunFold, { report, receivedAt, sequence }: Arrival): RunFold {
  const at = report.lastSeenAt ? Date.parse(report.lastSeenAt) : receivedAt;
  const stamp: Stamp = (value) => ({ at, sequence: report.lastSeenAt ? 0 : sequence, value });
  const startedAt = report.startedAt ? Date.parse(report.startedAt) : null;
  const { status } = report;

  // Kept apart: a second start that is refused under the same run ID must not blot out the run that did the work.
  if (status === "refused") {
    const refusal = stamp({ startedAt, reason: report.reason ?? null, host: report.host ?? null, why: report.refusal });
    return { ...fold, refusal: mergeRefusals(fold.refusal, refusal) };
  }

  // Not a spread, to which V8 adds fields slowly.
  const next: RunFold = Object.assign({}, fold, {
    lastSequence: Math.max(fold.lastSequence, sequence),
    seen: {
      first: Math.min(fold.seen?.first ?? at, at),
      last: Math.max(fold.seen?.last ?? at, at),
      heard: Math.max(fold.seen?.heard ?? 0, Math.min(at, receivedAt)),
    },
    lastStages: including(fold.lastStages, report.lastStage),
    failedStages: including(fold.failedStages, report.failedStage),
    input: mergeFields(fold.input, report.input, stamp),
    artifact: mergeFields(fold.artifact, report.artifact, stamp),
    details: mergeFields(fold.details, report, stamp, DETAILS),
    effects: mergeEffects([...fold.effects, ...reportedEffects(report, stamp)]),
  });
  if (report.lastStage) next.latestStage = later(fold.latestStage, stamp(report.lastStage));
  if (report.stageStates) {
    const words = Object.entries(report.stageStates).map(([stage, state]): ReportedStage => ({
      stage,
      state: stamp(state),
      ...(isBegun(state) && { begun: [state] }),
    }));
    next.stageStates = mergeStageStates([...(fold.stageStates ?? []), ...words]);
  }
  if (startedAt !== null) {
    const { first = startedAt, last = startedAt } = fold.started ?? {};
    next.started = { first: Math.min(first, startedAt), last: Math.max(last, startedAt) };
  }
  if (report.lastSeenAt || (fold.running && !fold.end)) next.workedUntil = Math.max(fold.workedUntil ?? at, at);
  // A fold that was stored without an opening cannot tell which of its records came first.
  if ((!status || status === "running") && (fold.opening || !fold.running))
    next.opening = earlier(fold.opening, stamp(report.lastStage ?? ""));
  if (status === "running") {
    next.running = later(fold.running, stamp(true));
    next.lastRunningSequence = Math.max(fold.lastRunningSequence, sequence);
    if (report.lastSeenAt) next.runningUntil = Math.max(fold.runningUntil ?? at, at);
  } else if (status) {
    next.end = later(fold.end, stamp(status));
    if (status !== "unknown") next.settledAt = Math.min(fold.settledAt ?? at, at);
  }
  return next;
}

export function foldRecords(arrivals: readonly Arrival[]): RunFold {
  return arrivals.reduce(addToFold, EMPTY_FOLD);
}

/** The values without their times, with keys in a fixed order. */
export function unstamp<Fields>(stamps: Stamps<Fields>): Partial<Fields> {
  const values: Partial<Fields> = {};
  for (const key of Object.keys(stamps).sort() as (keyof Fields)[]) values[key] = stamps[key]?.value;
  return values;
}
