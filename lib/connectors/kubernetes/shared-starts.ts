// The Pods of a parallel or indexed Job each do a part of the work, so together they are one run.
import type { AttemptPart } from "@/lib/protocol/attempts";
import { isoOf, podStarts, type Start } from "./pod-starts";
import { conditionOf, hasEnded, type Job, type Pod } from "./replies";
import { say } from "./say";

const MOST_PARTS = 50;
const MOST_LOGS = 3;

const TONES: Record<Start["state"], AttemptPart["tone"]> = {
  waiting: "idle",
  not_started: "idle",
  running: "running",
  succeeded: "succeeded",
  failed: "failed",
  unknown: "failed",
};

export const sharesWork = ({ spec }: Job): boolean => spec.completions > 1 || spec.parallelism > 1;

/** A Job that succeeded only by running a part again has two: the Pods that failed, and then the whole. */
export function sharedStarts(job: Job, pods: Pod[], now: number): Start[] {
  const { succeeded, failed, completionTime } = job.status;
  const ofPods = pods.flatMap((pod) => podStarts(pod, now).map((start) => ({ ...start, phase: pod.status.phase })));
  const failures = ofPods.filter(({ state }) => TONES[state] === "failed");
  const others = ofPods.filter((start) => !failures.includes(start));
  const whole = (starts: typeof ofPods, restart = 0): Omit<Start, "state"> => ({
    restart,
    startedAt: job.metadata.creationTimestamp,
    logs: starts.flatMap(({ logs }) => logs).slice(0, MOST_LOGS),
    parts: starts
      .slice(0, MOST_PARTS)
      .map(({ podId = "", state, phase, mayStartAgain, startedAt, endedAt, reason }) => ({
        name: podId,
        state: state === "failed" && !mayStartAgain ? "Failed" : phase,
        tone: TONES[state],
        startedAt: isoOf(startedAt),
        endedAt: isoOf(endedAt),
        detail: reason,
      })),
  });
  const all = whole([...failures, ...others]);

  if (!hasEnded(job) || ofPods.some(({ state }) => state === "running")) {
    const hasBegun = succeeded + failed > 0 || ofPods.some(({ state }) => state !== "waiting");
    return [hasBegun ? { ...all, state: "running" } : { ...all, state: "waiting", reason: ofPods[0]?.reason }];
  }
  const failure = conditionOf(job, "Failed");
  const count = Math.max(failed - others.filter(({ state }) => state === "not_started").length, failures.length);
  if (failure) {
    const reason = say("podsFailed", { failed: count, succeeded });
    return [{ ...all, state: "failed", reason, endedAt: failure.lastTransitionTime, partlyDone: succeeded > 0 }];
  }
  const success = { state: "succeeded", endedAt: completionTime } as const;
  if (count === 0) return [{ ...all, ...success }];
  return [
    { ...whole(failures), state: "failed", reason: say("podsRanAgain", { failed: count }), endedAt: completionTime },
    { ...whole(others, 1), ...success },
  ];
}
