import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { startControlPlane, type ControlPlane } from "./control-plane";
import { recordedCluster } from "./kubernetes";
import { IS_REAL } from "./recorded-system";
import { startServer } from "./server";
import { periodOf } from "./stops";

/** One for the calling file's tests, in a real run. Its members are there once the tests run. */
export function useControlPlane(): ControlPlane {
  const plane = {} as ControlPlane;
  // The first run installs it.
  beforeAll(async () => void (IS_REAL && Object.assign(plane, await startControlPlane())), 900_000);
  afterAll(() => plane.stop?.());
  return plane;
}

/** A namespace, and a server of its own. `secondsBefore` sets the server's clock back, so that it sees times pass. */
export async function newScenario(name: string, plane: ControlPlane, { mayResume = true, secondsBefore = 0 } = {}) {
  const cluster = await recordedCluster(name, plane, { mayResume });
  await cluster.clock.skip(-secondsBefore);
  const server = await startServer({ clock: cluster.clock });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "pass") cluster.keep();
    cluster.close();
    await server.stop();
  });

  /** The period of a CronJob's scheduled time. */
  function at(cronJob: string, slot: number | string) {
    const period = typeof slot === "string" ? slot : `${new Date(slot).toISOString().slice(0, 16)}+00:00`;
    const stop = periodOf(server, `${name}/${cronJob}`, period);
    const job = () => server.ok("GET", stop.jobPath);
    /** Says that nothing was written and all is ready. */
    async function clear() {
      const { checklist } = await stop.decision();
      const answerTo = (item: string) => (item.startsWith("done:") ? "no" : "yes");
      return stop.answer(Object.fromEntries(checklist.map(({ item }: any) => [item, answerTo(item)])));
    }
    return {
      ...stop,
      job,
      clear,
      runs: async () =>
        (await stop.decision()).runs.map(({ status, reason }: any) => [status, reason].join(" ").trim()),
      blockers: async () => (await clear()).gate.blockers.map(({ code }: any) => code),
      async resume() {
        await clear();
        const { status, json } = await stop.post("/resumes", { fromStage: "run" });
        expect([status, json.detail]).toEqual([201, undefined]);
        return { id: json.orderId as string, read: () => server.ok("GET", `/orders/${json.orderId}`) };
      },
    };
  }

  /** Waits until Resumegate has asked for this many Jobs, and gives the last. */
  async function created(count: number) {
    await expect.poll(() => cluster.changes()).toHaveLength(count);
    return JSON.parse(cluster.changes().at(-1)!.body);
  }

  return { cluster, server, at, created };
}
