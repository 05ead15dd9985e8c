// A Pod starts its containers once, or with `restartPolicy: OnFailure` again and again. Each start can write.
import { cutTo } from "@/lib/base/fields";
import type { Statement } from "@/lib/base/statement";
import type { AttemptPart } from "@/lib/protocol/attempts";
import { conditionOf, type Container, type ContainerState, type Pod } from "./replies";
import { say } from "./say";

/** Where a container's output is. `restart` is the container's own count. */
export interface LogPlace {
  pod: string;
  name: string;
  restart: number;
}

export interface Start {
  /** The Pod's name. There is none where it was never seen, or several Pods share the work. */
  podId?: string;
  restart: number;
  /** `not_started` has written nothing. `unknown` went out of sight before its end. */
  state: "waiting" | "running" | "succeeded" | "failed" | "not_started" | "unknown";
  startedAt: number;
  endedAt?: number;
  node?: string;
  exitCode?: number;
  /** Why it failed, or what it waits for. */
  reason?: Statement;
  /** Its Pod lives on, and may start the containers again. */
  mayStartAgain?: boolean;
  /** The Pod does not show how it ended, so the Job's word decides. */
  inDoubt?: boolean;
  /** Of several Pods that share the work, some have done their part. */
  partlyDone?: boolean;
  /** Of the containers that failed, or else of all that began. */
  logs: LogPlace[];
  parts: AttemptPart[];
}

/** Of those that were never seen. Any one of them is enough to show that the work may have been done twice. */
export const MOST_UNSEEN = 20;
/** A deleted Pod that outlasts its grace by this much is on a node that no longer reports. */
const LOST_AFTER_MS = 120_000;
/** A node gives these before it has started anything. */
const REJECTED = /^(OutOf|NodeAffinity$|UnexpectedAdmissionError$)/;

export const isoOf = (time?: number): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

export function inItsWords({ reason, message }: { reason?: string; message?: string }): string {
  return cutTo([reason, message].filter(Boolean).join(": "), 400);
}

/** A sidecar is stopped when the others have ended, so its exit and its restarts say nothing of the work. */
function workersOf({ spec, status }: Pod): Container[] {
  const isSidecar = ({ name }: Container): boolean =>
    spec.initContainers.some((each) => each.name === name && each.restartPolicy === "Always");
  return [...status.initContainerStatuses.filter((each) => !isSidecar(each)), ...status.containerStatuses];
}

/** A container that waits to start again is still at the start that has ended. */
const latestState = ({ state, lastState }: Container): ContainerState =>
  state.waiting && lastState.terminated ? lastState : state;

const hasFailed = ({ terminated }: ContainerState): boolean => !!terminated && terminated.exitCode !== 0;

function partOf(name: string, { waiting, running, terminated }: ContainerState): AttemptPart {
  if (running) return { name, state: "Running", tone: "running", startedAt: isoOf(running.startedAt) };
  if (!terminated)
    return {
      name,
      state: waiting?.reason ?? "Waiting",
      tone: "idle",
      detail: waiting?.message && cutTo(waiting.message, 400),
    };
  const { reason = "Terminated", exitCode: code, startedAt, finishedAt } = terminated;
  const times = { startedAt: isoOf(startedAt), endedAt: isoOf(finishedAt) };
  return {
    name,
    state: reason,
    tone: code === 0 ? "succeeded" : "failed",
    ...times,
    detail: say("exitCode", { code }),
  };
}

type Shown = { container: Container; state: ContainerState; restart: number };

/** What these containers show of one start. */
function factsOf(pod: Pod, shown: Shown[], restart: number): Omit<Start, "state"> {
  const failed = shown.filter(({ state }) => hasFailed(state));
  const [container, terminated] = [failed[0]?.container, failed[0]?.state.terminated];
  const begun = shown.filter(({ state }) => !state.waiting);
  const ends = shown.flatMap(({ state }) => state.terminated?.finishedAt ?? []);
  const begins = shown.flatMap(({ state }) => (state.running ?? state.terminated)?.startedAt ?? []);
  const { name: podId, creationTimestamp } = pod.metadata;
  return {
    podId,
    restart,
    startedAt: restart === 0 ? creationTimestamp : Math.max(creationTimestamp, ...begins),
    endedAt: ends.length > 0 ? Math.max(...ends) : undefined,
    node: pod.spec.nodeName,
    exitCode: terminated?.exitCode,
    reason:
      container &&
      terminated &&
      say("containerFailed", {
        container: container.name,
        code: terminated.exitCode,
        cause: terminated.reason ?? "Error",
      }),
    logs: (failed.length > 0 ? failed : begun).map((each) => ({
      pod: podId,
      name: each.container.name,
      restart: each.restart,
    })),
    parts: shown.map((each) => partOf(each.container.name, each.state)),
  };
}

function presentStart(pod: Pod, restart: number, now: number): Start {
  const { phase, initContainerStatuses, containerStatuses } = pod.status;
  const all = [...initContainerStatuses, ...containerStatuses];
  const shown = workersOf(pod).map((container) => ({
    container,
    state: latestState(container),
    restart: container.restartCount,
  }));
  const facts = factsOf(pod, shown, restart);
  const hasBegun = all.some((each) => each.restartCount > 0 || !latestState(each).waiting);
  const [disruption, unscheduled] = [conditionOf(pod, "DisruptionTarget"), conditionOf(pod, "PodScheduled", "False")];
  const waitsFor = inItsWords(
    unscheduled ?? all.find(({ state }) => state.waiting)?.state.waiting ?? { reason: phase },
  );
  const podsCause = inItsWords(disruption ?? pod.status);

  if (phase === "Succeeded") {
    // A program that is told to stop often exits with 0.
    const wasStopped = !!disruption || pod.metadata.deletionTimestamp !== undefined;
    return wasStopped
      ? { ...facts, state: "unknown", inDoubt: true, reason: say("podStopped") }
      : { ...facts, state: "succeeded" };
  }
  if (phase === "Failed") {
    // A lost node may have begun without saying so.
    const isKnown = !!unscheduled || REJECTED.test(pod.status.reason ?? "") || (all.length > 0 && !disruption);
    if (!hasBegun && isKnown)
      return { ...facts, state: "not_started", reason: say("podNeverStarted", { cause: podsCause || waitsFor }) };
    const reason = podsCause
      ? say("podFailed", { cause: podsCause })
      : (facts.reason ?? say("podFailed", { cause: phase }));
    return { ...facts, state: "failed", reason };
  }
  if (now > (pod.metadata.deletionTimestamp ?? Infinity) + LOST_AFTER_MS)
    return { ...facts, state: "unknown", reason: say("nodeLost") };
  const isBetweenStarts =
    pod.spec.restartPolicy === "OnFailure" && facts.reason && !shown.some(({ state }) => state.running);
  if (isBetweenStarts) return { ...facts, state: "failed", mayStartAgain: true };
  const open = { ...facts, endedAt: undefined, exitCode: undefined, reason: undefined };
  return hasBegun || phase !== "Pending"
    ? { ...open, state: "running" }
    : { ...open, state: "waiting", reason: say("podWaits", { cause: waitsFor }) };
}

/** Oldest first. Kubernetes keeps the details of only one start before the present one. */
export function podStarts(pod: Pod, now: number): Start[] {
  const workers = workersOf(pod);
  const restarts = workers.reduce((sum, { restartCount }) => sum + restartCount, 0);
  const justBefore = workers
    .filter((container) => container.lastState.terminated && latestState(container) !== container.lastState)
    .map((container) => ({ container, state: container.lastState, restart: container.restartCount - 1 }));
  const earlier = Array.from({ length: Math.min(restarts, MOST_UNSEEN) }, (_, back): Start => {
    const facts = factsOf(pod, back === 0 ? justBefore : [], restarts - 1 - back);
    return { ...facts, state: "failed", reason: facts.reason ?? say("containerRestarted") };
  });
  return [...earlier.reverse(), presentStart(pod, restarts, now)];
}

/** Whether that start's output is the container's present log, its previous one, or gone. */
export function logOf(pod: Pod, { name, restart }: LogPlace): "present" | "previous" | null {
  const container = workersOf(pod).find((each) => each.name === name);
  if (container?.restartCount === restart) return "present";
  return container?.restartCount === restart + 1 && !container.state.waiting ? "previous" : null;
}
