import { mkdtempSync } from "node:fs";
import path from "node:path";
import type { HostJob } from "@/lib/runner/config/load-config";
import type { Kill } from "./kills";
import { startTrapped, type Point } from "./trapped-run";

/** Where the kill falls when a shell stands in the runner's place: between two stages, it is just before the next acts. */
function withoutRunner({ point, victims }: Kill, points: Point[]): { hold: string; stageDies: boolean } {
  const stageDies = victims.includes("stage");
  if (point.stage) return { hold: point.name, stageDies };
  if (point.child) return { hold: `${point.child}: starts`, stageDies };
  const position = points.findIndex(({ name }) => name === point.name);
  const next = points.slice(position).find(({ stage }) => stage);
  return { hold: (next ?? points.findLast(({ stage }) => stage)!).name, stageDies: Boolean(next) };
}

/** The same kill with no Resumegate: the job's commands in a shell line, which is run once more if it did not succeed. */
export async function runItAgain(job: HostJob, period: string, kill: Kill, points: Point[], scratch: string) {
  const work = mkdtempSync(path.join(scratch, "work-"));
  const line = [...job.stages.map(({ name, run }) => `RESUMEGATE_STAGE=${name} ${run}`), "true"].join(" && ");
  const env = {
    ...job.env,
    RESUMEGATE_JOB: job.name,
    RESUMEGATE_PERIOD: period,
    RESUMEGATE_WORK_DIR: work,
    RESUMEGATE_REPORT_FILE: "/dev/null",
  };
  const launch = { command: ["/bin/sh", "-c", line], cwd: job.directory, env, scratch };
  const { hold, stageDies } = withoutRunner(kill, points);

  const first = startTrapped(launch, [hold]);
  await first.held();
  if (kill.victims.includes("runner")) await first.killParent();
  if (stageDies) await first.killStage();
  first.release();
  await first.allEnded();
  if ((await first.exited).code === 0) return;

  const second = startTrapped(launch);
  if ((await second.exited).code !== 0) throw new Error(`The second run failed:\n${second.output()}`);
}
