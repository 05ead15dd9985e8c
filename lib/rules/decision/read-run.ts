import { type RunFold, compareStamps, mergeEffects, unstamp } from "./fold";
import type { Artifact, Effect, Input, RunStatus } from "./report";
import { startAfterReused } from "./run-stages";
import { type Stage, isWriting, names, stageIndex } from "./stages";
import type { Contradiction, OrderFacts, Run } from "./types";

interface RunSource {
  stages: Stage[];
  period: string;
  runId: string;
  fold: RunFold;
  /** The order that this run carries out. */
  order?: Pick<OrderFacts, "id" | "fromStage" | "stages" | "inherits">;
}

/** A refusal stands only for a start that did nothing else. */
function isRefused({ refusal, seen, end, started, lastStages, failedStages, effects }: RunFold): boolean {
  if (!refusal || !seen) return !!refusal;
  const didSomething = !!end || lastStages.length + failedStages.length + effects.length > 0;
  return !didSomething && refusal.at >= seen.last && (refusal.value.startedAt ?? started?.first) === started?.first;
}

function statusOf(fold: RunFold, reachedLastStage: boolean): RunStatus {
  const { end, running, settledAt } = fold;
  if (isRefused(fold)) return "refused";
  if (end) return settledAt === undefined && running && compareStamps(running, end) > 0 ? "running" : end.value;
  if (running) return "running";
  if (fold.details.reason) return "failed";
  return reachedLastStage ? "succeeded" : "running";
}

function effectsOf(stages: Stage[], fold: RunFold): Effect[] {
  if (fold.effects.length === 0) return [];
  const firstExternal = stages.find((stage) => stage.kind === "external");
  // With no writing stage at all, a claimed write lands on the last stage, where it reads as a contradiction.
  const fallback = firstExternal ?? stages.findLast(isWriting) ?? stages.at(-1);
  const placed = fold.effects
    .filter(({ stage, state }) => stage !== null || firstExternal || state.value !== "not_done")
    .map(({ stage, key, state, ref }) => ({
      stage: stage === null ? (fallback?.name ?? "") : (stages[stageIndex(stages, stage)]?.name ?? stage),
      key,
      state,
      ref,
    }));
  return mergeEffects(placed).map(({ stage, key, state, ref }) => {
    const effect: Effect = { stage: stage ?? "", key, state: state.value };
    if (ref) effect.ref = ref.value;
    return effect;
  });
}

interface OwnFacts {
  input: Input;
  artifact: Artifact;
  effects: Effect[];
  /** Positions of the last finished stage at each report, and the furthest that the run is taken to have come. */
  reported: number[];
  reached: number;
}

function startOf({ stages, order }: RunSource): number {
  if (!order) return 0;
  const afterReused = startAfterReused(stages, order);
  return afterReused >= 0 ? afterReused : stageIndex(stages, order.fromStage);
}

const isOnceOnly = (stage: Stage): boolean => isWriting(stage) && !stage.repeatSafe;

/** A run shows where it began by opening with a reused stage as finished, as a ping of a stage's start does. */
function isOrderUnproven({ stages, fold, order }: RunSource, start: number): boolean {
  if (!order) return false;
  const lastReusedWrite = stages.slice(0, start).findLastIndex(isOnceOnly);
  if (lastReusedWrite < 0 || fold.details.orderId?.value === order.id) return false;
  const openings = fold.opening ? [fold.opening.value] : fold.running ? fold.lastStages : [];
  return !openings.map((name) => stageIndex(stages, name)).some((at) => at >= lastReusedWrite && at < start);
}

function contradictionsOf(source: RunSource, own: OwnFacts): Contradiction[] {
  const { stages, period, fold, order } = source;
  const found: Contradiction[] = [];
  const named = [...fold.lastStages, ...fold.failedStages, ...(order && startOf(source) < 0 ? [order.fromStage] : [])];
  for (const subject of new Set(named)) {
    if (stageIndex(stages, subject) < 0) found.push({ code: "unknown_stage", subject });
  }
  if (own.artifact.check === "failed") found.push({ code: "artifact_failed_check" });
  if (own.artifact.period !== undefined && own.artifact.period !== period) {
    found.push({ code: "artifact_other_period", subject: own.artifact.period });
  }
  for (const subject of new Set(own.effects.map((effect) => effect.stage))) {
    const index = stageIndex(stages, subject);
    const stage = stages[index];
    const acted = own.effects.some((effect) => effect.stage === subject && effect.state !== "not_done");
    if (!stage || !isWriting(stage)) found.push({ code: "effect_outside_writing_stage", subject });
    else if (acted && index > own.reached + 1) found.push({ code: "effect_ahead_of_stage", subject });
  }
  if (own.input.emptyConfirmed && own.input.rows) found.push({ code: "empty_with_rows" });
  const ranAfterItsEnd = (fold.runningUntil ?? -Infinity) > (fold.settledAt ?? Infinity);
  if (fold.started?.first !== fold.started?.last || ranAfterItsEnd) found.push({ code: "run_id_reused" });
  if (order) {
    // Started by hand from the top, it went through a write that the order said to reuse.
    const passedAgain = stages.slice(Math.min(...own.reported) + 1, Math.max(0, startOf(source)));
    const repeated = passedAgain.find(isOnceOnly);
    if (repeated) found.push({ code: "order_not_followed", subject: repeated.name });
  }
  return found;
}

/** Reads a fold against the run's stages. */
export function readRun(source: RunSource): Run {
  const { stages, runId, fold, order } = source;
  const positions = (list: string[]): number[] => list.map((name) => stageIndex(stages, name)).filter((at) => at >= 0);
  const failedAt = positions(fold.failedStages);
  const reported = [...positions(fold.lastStages), ...failedAt.map((at) => at - 1)];
  const ownLast = Math.max(-1, ...reported);
  const start = Math.max(0, startOf(source));
  const orderUnproven = isOrderUnproven(source, start);

  const input = unstamp(fold.input);
  const artifact = unstamp(fold.artifact);
  const details = unstamp(fold.details);
  const status = statusOf(fold, ownLast === stages.length - 1);
  const ranThrough = status === "succeeded" && ownLast < 0 && fold.lastStages.length === 0 && !input.emptyConfirmed;
  const reached = ranThrough ? stages.length - 1 : Math.max(ownLast, start - 1);

  const effects = effectsOf(stages, fold);
  const unsettled = new Set(effects.filter((effect) => effect.state !== "confirmed").map((effect) => effect.stage));
  const finishedUpTo = (count: number): string[] =>
    names(stages.slice(0, count)).filter((name) => !unsettled.has(name));
  const inheritedEffects = (order?.inherits.effects ?? []).filter(
    ({ stage, key }) => !effects.some((effect) => effect.stage === stage && effect.key === key),
  );

  const refusal = status === "refused" ? fold.refusal : undefined;
  const startedAt = fold.started?.first ?? refusal?.value.startedAt ?? null;
  const lastSeenAt = refusal?.at ?? fold.seen?.last ?? 0;
  const furthestFailure = Math.max(-1, ...failedAt);
  const reason = refusal?.value.reason ?? details.reason ?? null;
  return {
    runId,
    status,
    startedAt,
    beganAt: startedAt ?? fold.seen?.first ?? lastSeenAt,
    lastSeenAt,
    durationSeconds:
      startedAt === null || fold.workedUntil === undefined ? null : Math.max(0, fold.workedUntil - startedAt) / 1000,
    heardAt: fold.seen?.heard ?? lastSeenAt,
    lastStage: stages[ownLast]?.name ?? fold.lastStages[0] ?? null,
    failedStage: furthestFailure > ownLast ? (stages[furthestFailure]?.name ?? null) : null,
    finished: finishedUpTo(reached + 1),
    reused: orderUnproven && status !== "running" ? [] : finishedUpTo(start),
    input: order ? { ...order.inherits.input, ...input } : input,
    artifact: order ? { ...order.inherits.artifact, ...artifact } : artifact,
    effects: [...inheritedEffects, ...effects],
    notepad: details.notepad ?? null,
    reason,
    // A later record may have given a reason with no statement.
    reasonStatement: details.reasonStatement?.text === reason ? details.reasonStatement : undefined,
    nextOwner: details.nextOwner ?? null,
    resumeWhen: details.resumeWhen ?? null,
    host: refusal?.value.host ?? details.host ?? null,
    exitCode: details.exitCode ?? null,
    costUsd: details.costUsd ?? null,
    orderId: order?.id ?? null,
    notes: details.notes ?? [],
    noteStatements: details.noteStatements?.filter(({ text }) => details.notes?.includes(text)),
    refusal: refusal?.value.why ?? null,
    leftRunning: details.leftRunning ?? 0,
    usedWorkFolder: details.usedWorkFolder ?? false,
    skippedBy: details.skippedBy ?? null,
    // Only the run's own input and artifact are judged: a person has already vouched for what it inherits.
    emptyInput: input.rows === 0 && !input.emptyConfirmed,
    orderUnproven,
    contradictions: contradictionsOf(source, { input, artifact, effects, reported, reached }),
  };
}
