import { setTimeout } from "node:timers/promises";
import { until } from "../crash/until";
import type { TestServer } from "../support/server";
import { awaitRelay, healthOf } from "./at-work";
import type { Cluster } from "./cluster";
import type { Traffic } from "./traffic";

interface Scene {
  /** Only the last is ever killed. Where there are two, the first has to live through everything. */
  servers: TestServer[];
  traffic: Traffic;
  cluster: Cluster;
}

/** Long enough for two passes of the watcher, each of which could turn health green too soon. */
const QUIET_MS = 1200;

async function allAnswer({ servers }: Scene, status: number) {
  return (await Promise.all(servers.map(healthOf))).every((each) => each === status);
}

function awaitOutage(scene: Scene, meanwhile = async () => {}) {
  return until("each server to refuse requests, and its health to say so", async () => {
    await meanwhile();
    return scene.traffic.faults.length > 0 || (scene.traffic.allRefuse() && allAnswer(scene, 503));
  });
}

/** Nobody helps the servers. */
async function awaitRecovery(scene: Scene) {
  await scene.cluster.keepRunning();
  await scene.traffic.stop();
  await until("health to turn green", () => allAnswer(scene, 200));
  const [one, other] = scene.servers as [TestServer, TestServer];
  await Promise.all([awaitRelay(one, other), awaitRelay(other, one)]);
}

/** Each begins under load, and ends with the load stopped and everything running again. */
export const BLOWS = {
  async server({ servers, traffic }: Omit<Scene, "cluster">) {
    const victim = servers.at(-1)!;
    traffic.excuse("cut off");
    await Promise.all([victim.kill("SIGKILL"), traffic.stop()]);
    await victim.restart();
  },

  async backend(scene: Scene) {
    scene.traffic.excuse("refused");
    await scene.cluster.killBackend();
    await awaitRecovery(scene);
  },

  async postmaster(scene: Scene) {
    scene.traffic.excuse("refused");
    await scene.cluster.killEveryProcess();
    await awaitOutage(scene);
    await awaitRecovery(scene);
  },

  /** PostgreSQL stays up, and takes whatever fits into the pages that it has. */
  async "full data disk"(scene: Scene) {
    const { traffic, cluster } = scene;
    traffic.excuse("refused");
    await awaitOutage(scene, () => cluster.fill("data"));
    await traffic.stop();
    await setTimeout(QUIET_MS);
    if (!(await allAnswer(scene, 503))) traffic.faults.push("Health turned green while the data disk was full.");
    cluster.free("data");
    await awaitRecovery(scene);
  },

  /** PostgreSQL panics, and may be unable to start again until there is room. */
  async "full WAL disk"(scene: Scene) {
    const { traffic, cluster } = scene;
    traffic.excuse("refused");
    await awaitOutage(scene, () => cluster.fill("wal"));
    cluster.free("wal");
    await awaitRecovery(scene);
  },
};

export type Blow = keyof typeof BLOWS;
