import type { HostJob } from "@/lib/runner/config/load-config";
import { runJob } from "@/lib/runner/runs/run-job";
import { defineJob, whileOrdersAreRefused, type Scene } from "./play-night";

/**
 * Starts each job as its scheduler would, while the password for the orders has expired, and then renews that password.
 * `jobs` has each job after those that it needs.
 */
export async function playChain(scene: Scene, jobs: HostJob[]): Promise<void> {
  await whileOrdersAreRefused(scene.folder, async () => {
    for (const job of jobs) await runJob(scene.host, job, { period: await defineJob(scene, job) });
  });
}
