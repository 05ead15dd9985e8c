import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzz } from "@/lib/base/testing/fuzz";
import { withDownstream } from "@/lib/rules/decision/stage-graph";
import type { DagShape } from "./read-dag";
import { keyOf, keyOfTry, type Snapshot } from "./read-run";
import type { DagRun, Instance } from "./replies";
import { splitAttempts, type Attempt } from "./split-attempts";

const histories = fc.record({
  tasks: fc.array(fc.record({ needs: fc.nat(15), mapped: fc.boolean() }), { minLength: 1, maxLength: 5 }),
  moves: fc.array(
    fc.tuple(fc.constantFrom("start", "start", "succeed", "succeed", "retry", "fail", "clear", "read"), fc.nat(9)),
    { maxLength: 80, size: "max" },
  ),
});

/** A DAG run that is played move by move, as Airflow's scheduler and a person would. */
function playedRun(given: { needs: number; mapped: boolean }[]) {
  const tasks = given.map(({ needs }, at) => ({
    name: `t${at}`,
    needs: given.slice(0, at).flatMap((_, earlier) => (needs & (1 << earlier) ? `t${earlier}` : [])),
  }));
  const shape = { tasks } as DagShape;
  const instances: Instance[] = given.flatMap(({ mapped }, at) =>
    (mapped ? [0, 1] : [-1]).map((map_index) => {
      return { task_id: `t${at}`, map_index, try_number: 0, state: null, start_date: null, end_date: null };
    }),
  );
  const run = { state: "running", queued_at: 0, end_date: null } as DagRun;
  const tries: Snapshot["tries"] = [];
  let now = 0;

  const needed = ({ task_id }: Instance) => tasks.find(({ name }) => name === task_id)!.needs;
  const isReady = (each: Instance) =>
    (each.state === null || each.state === "up_for_retry") &&
    instances.every(({ task_id, state }) => state === "success" || !needed(each).includes(task_id));
  const isRunning = ({ state }: Instance) => state === "running";

  function move(kind: string, pick: number) {
    now += 10;
    const fits = instances.filter(kind === "start" ? isReady : kind === "clear" ? ({ state }) => state : isRunning);
    const one = fits[pick % fits.length];
    if (!one) return;
    if (kind === "start") {
      Object.assign(one, { state: "running", try_number: one.try_number + 1 });
      const { task_id: taskId, map_index: index, try_number: number } = one;
      tries.push({ taskId, index, number, state: "running", beganAt: now, startedAt: now, endedAt: null });
    } else if (kind === "clear") {
      const later = withDownstream(tasks, [one.task_id]).filter((name) => name !== one.task_id);
      const cleared = instances.filter((each) => each === one || later.includes(each.task_id));
      if (cleared.some(isRunning)) return;
      for (const each of cleared) each.state = null;
      if (run.end_date !== null) Object.assign(run, { state: "running", queued_at: now, end_date: null });
    } else {
      one.state = { succeed: "success", retry: "up_for_retry", fail: "failed" }[kind]!;
      const state = kind === "succeed" ? "succeeded" : "failed";
      Object.assign(
        tries.findLast((each) => keyOfTry(each) === keyOf(one))!,
        { state, endedAt: now },
      );
    }
    if (run.end_date === null && !instances.some((each) => isReady(each) || isRunning(each)))
      Object.assign(run, {
        state: instances.every(({ state }) => state === "success") ? "success" : "failed",
        end_date: now,
      });
  }

  function snapshot(last: Attempt | undefined): Snapshot {
    const known = new Map(last?.tries.map((each) => [keyOfTry(each), each.number]));
    const news = tries.filter((each) => each.number > (known.get(keyOfTry(each)) ?? 0));
    return structuredClone({ shape, run, instances, tries: news });
  }
  return { tasks, run, tries, move, snapshot };
}

test("whenever a DAG run is read, its attempts hide no try, invent no repeat, and never change once they have ended", () => {
  fuzz(histories, ({ tasks: given, moves }) => {
    const { tasks, run, tries, move, snapshot } = playedRun(given);
    const attempts: Attempt[] = [];
    function read() {
      for (const attempt of splitAttempts(snapshot(attempts.at(-1)), attempts.at(-1))) {
        const before = attempts[attempt.number - 1];
        if (before && before.status !== "running") expect(attempt).toEqual(before);
        attempts[attempt.number - 1] = attempt;
      }
    }
    for (const [kind, pick] of moves) (kind === "read" ? read : move)(kind, pick);
    while (run.end_date === null) for (const kind of ["start", "succeed"]) move(kind, 0);
    read();

    expect(attempts.at(-1)!.status === "succeeded").toBe(run.state === "success");
    for (const [at, { startedAt }] of attempts.slice(1).entries())
      expect(startedAt).toBeGreaterThan(attempts[at]!.endedAt!);
    for (const { name } of tasks) {
      const states = attempts.map(({ stages }) => stages.find((stage) => stage.name === name)!.state);
      const writes = states.filter((state) => state === "succeeded" || state === "failed");
      const own = tries.filter(({ taskId }) => taskId === name);
      const mostTries = Math.max(0, ...own.map(({ number }) => number));
      expect(writes.length).toBeGreaterThanOrEqual(mostTries);
      if (own.some(({ state }) => state === "failed")) expect(states).toContain("failed");
      else if (mostTries <= 1) expect(writes.length).toBe(mostTries);
      if (states.includes("reused")) expect(states.slice(0, states.indexOf("reused"))).toContain("succeeded");
    }
  });
});
