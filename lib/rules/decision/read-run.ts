import { type RunFold, compareStamps, mergeEffects, namedStages, unstamp } from "./fold";
import { readProgress, saying, stagesAtWork, type Progress, type RunSource } from "./read-progress";
import type { Artifact, Effect, Input, RunStatus } from "./report";
import { inWorkingOrder, stageNamed } from "./stage-graph";
import { type Stage, isWriting, names } from "./stages";
import type { Contradiction, Run } from "./types";

/** A refusal stands only for a start that did nothing else. */
function isRefused(fold: RunFold): boolean {
  const { refusal, seen, end, started, effects } = fold;
  if (!refusal || !seen) return !!refusal;
  const didSomething = !!end || namedStages(fold).length + effects.length > 0;
  return !didSomething && refusal.at >= seen.last && (refusal.value.startedAt ?? started?.first) === started?.first;
}

function statusOf(fold: RunFold, passedEveryStage: boolean): RunStatus {
  const { end, running, settledAt } = fold;
  if (isRefused(fold)) return "refused";
  if (end) return settledAt === undefined && running && compareStamps(running, end) > 0 ? "running" : end.value;
  if (running) return "running";
  if (fold.details.reason) return "failed";
  return passedEveryStage ? "succeeded" : "running";
}

function effectsOf(stages: Stage[], fold: RunFold): Effect[] {
  if (fold.effects.length === 0) return [];
  const firstExternal = stages.find((stage) => stage.kind === "external");
  // With no writing stage at all, a claimed write lands on the last stage, where it reads as a contradiction.
  const fallback = firstExternal ?? stages.findLast(isWriting) ?? stages.at(-1);
  const placed = fold.effects
    .filter(({ stage, state }) => stage !== null || firstExternal || state.value !== "not_done")
    .map(({ stage, key, state, ref }) => ({
      stage: stage === null ? (fallback?.name ?? "") : (stageNamed(stages, stage)?.name ?? stage),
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
  progress: Progress;
  /** Whether the run may have come as far as this stage. */
  mayHaveBegun(stage: string): boolean;
}

function contradictionsOf({ stages, period, fold }: RunSource, own: OwnFacts): Contradiction[] {
  const found: Contradiction[] = [];
  const unknown = namedStages(fold).filter((name) => !stageNamed(stages, name));
  for (const subject of unknown.length > 0 ? new Set(unknown) : unknown) found.push({ code: "unknown_stage", subject });
  const { contradictions } = own.progress;
  found.push(
    ...contradictions.filter(
      ({ code, subject }) => code === "unknown_stage" && !found.some((each) => each.subject === subject),
    ),
  );
  if (own.artifact.check === "failed") found.push({ code: "artifact_failed_check" });
  if (own.artifact.period !== undefined && own.artifact.period !== period) {
    found.push({ code: "artifact_other_period", subject: own.artifact.period });
  }
  for (const subject of new Set(own.effects.map((effect) => effect.stage))) {
    const stage = stageNamed(stages, subject);
    const acted = own.effects.some((effect) => effect.stage === subject && effect.state !== "not_done");
    if (!stage || !isWriting(stage)) found.push({ code: "effect_outside_writing_stage", subject });
    else if (acted && !own.mayHaveBegun(subject)) found.push({ code: "effect_ahead_of_stage", subject });
  }
  if (own.input.emptyConfirmed && own.input.rows) found.push({ code: "empty_with_rows" });
  const ranAfterItsEnd = (fold.runningUntil ?? -Infinity) > (fold.settledAt ?? Infinity);
  if (fold.started?.first !== fold.started?.last || ranAfterItsEnd) found.push({ code: "run_id_reused" });
  return [...found, ...contradictions.filter(({ code }) => code !== "unknown_stage")];
}

/** What a success says besides: of the stages that it leaves unsaid, if it tells of none that ran, and of those it skipped. */
function addSuccess({ stages, fold, order }: RunSource, progress: Progress, passed: Set<string>): void {
  const { said, succeeded, notNeeded } = progress;
  const tellsOfNone = succeeded.size + fold.lastStages.length + saying(said, "running", "failed").length === 0;
  if (tellsOfNone && !fold.input.emptyConfirmed?.value)
    for (const { name } of stages) if (!said.has(name)) passed.add(name);
  const skipped = saying(said, "skipped").filter((name) => !order?.inherits.retried?.includes(name));
  if (passed.size + skipped.length < stages.length) return;
  for (const name of skipped) for (const set of [passed, notNeeded]) set.add(name);
}

/** Reads a fold against the run's stages. */
export function readRun(source: RunSource): Run {
  const { stages, runId, fold, order } = source;
  const progress = readProgress(source);
  const { said, succeeded, failed, inherited, borrowed, notNeeded, orderUnproven } = progress;
  const passed = new Set<string>();
  for (const some of [succeeded, inherited, borrowed, notNeeded]) for (const name of some) passed.add(name);

  const input = unstamp(fold.input);
  const artifact = unstamp(fold.artifact);
  const details = unstamp(fold.details);
  const status = statusOf(fold, passed.size === stages.length);
  if (status === "succeeded") addSuccess(source, progress, passed);
  const begun = passed.size < stages.length ? stagesAtWork(stages, progress, passed) : [];
  const mayHaveBegun = (stage: string): boolean =>
    (passed.has(stage) && !notNeeded.has(stage)) || begun.includes(stage);

  const effects = effectsOf(stages, fold);
  const unsettled = new Set(effects.filter((effect) => effect.state !== "confirmed").map((effect) => effect.stage));
  const all = names(stages);
  const isFinished = (name: string): boolean => passed.has(name) && !notNeeded.has(name) && !unsettled.has(name);
  // A stage that was passed with an operation left open still has work to do, and the run may have gone on from it.
  const open = all.filter((name) => unsettled.has(name) && passed.has(name) && !notNeeded.has(name));
  const reused = orderUnproven && status !== "running" ? borrowed : inherited.concat(borrowed);
  const inheritedEffects = (order?.inherits.effects ?? []).filter(
    ({ stage, key }) => !effects.some((effect) => effect.stage === stage && effect.key === key),
  );

  const refusal = status === "refused" ? fold.refusal : undefined;
  const startedAt = fold.started?.first ?? refusal?.value.startedAt ?? null;
  const lastSeenAt = refusal?.at ?? fold.seen?.last ?? 0;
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
    lastStage: inWorkingOrder(stages).findLast(({ name }) => succeeded.has(name))?.name ?? fold.lastStages[0] ?? null,
    failedStage: failed[0] ?? null,
    finished: all.filter(isFinished),
    reused: all.filter((name) => reused.includes(name) && isFinished(name)),
    borrowed,
    notNeeded: all.filter((name) => notNeeded.has(name)),
    atWork: all.filter((name) => open.includes(name) || begun.includes(name)),
    failedStages: failed,
    stageStates: said.size > 0 ? Object.fromEntries(said) : {},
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
    contradictions: contradictionsOf(source, { input, artifact, effects, progress, mayHaveBegun }),
  };
}
