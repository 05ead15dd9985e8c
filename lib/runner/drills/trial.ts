import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Environment } from "@/lib/runner/config/host";
import { fillVariables } from "@/lib/runner/system/fill-variables";
import { DrillHost, type Surroundings } from "./drill-host";
import { dummyPeriod } from "./dummy-period";
import type { DrilledJob } from "./require-drill";
import { TestDestination, type Counts } from "./test-destination";

/** One go at the job, with its dummy input in place and nothing at its test destination. */
export interface Trial {
  job: DrilledJob;
  destination: TestDestination;
  host: DrillHost;
  /** One more host, which knows nothing of the first. */
  anotherHost(): Promise<DrillHost>;
}

export type InTrial = <Result>(act: (trial: Trial) => Promise<Result>) => Promise<Result>;

export function describeCounts(counts: Counts): string {
  const parts = Object.entries(counts).map(([stage, count]) => `${count} from ${stage}`);
  return parts.join(" and ") || "nothing";
}

/** Sets a trial up in a scratch folder, and leaves no process or file of it behind. */
export async function inTrial<Result>(
  outside: Surroundings,
  real: DrilledJob,
  act: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(path.join(tmpdir(), "resumegate-drill-"));
  const cleanUps: (() => Promise<unknown>)[] = [() => rm(scratch, { recursive: true, force: true, maxRetries: 3 })];
  try {
    const period = dummyPeriod(real);
    const around = {
      ...outside,
      env: { ...withoutOurs(outside.env), RESUMEGATE_DRILL_DIR: path.join(scratch, "drill") },
    };
    await mkdir(around.env.RESUMEGATE_DRILL_DIR);
    const env = { ...around.env, RESUMEGATE_JOB: real.name, RESUMEGATE_PERIOD: period };
    const job = pointAtDummies(real, { ...env, ...real.env });

    const setting = { directory: job.directory, env: { ...env, ...job.env }, signal: outside.signal };
    const destination = new TestDestination(job.drill, setting);
    cleanUps.push(await destination.serve(), () => destination.tearDown());
    await destination.do("setUp");
    const before = await destination.count();
    if (Object.values(before).some(Boolean)) {
      throw new Error(`After setUp the test destination is not empty: it has ${describeCounts(before)}.`);
    }

    const anotherHost = async (): Promise<DrillHost> => {
      const host = await DrillHost.open(around, job, period, await mkdtemp(path.join(scratch, "host-")));
      cleanUps.push(() => host.close());
      return host;
    };
    return await act({ job, destination, host: await anotherHost(), anotherHost });
  } finally {
    await cleanUpAll(cleanUps);
  }
}

/** Last first. One that fails is told, but only after the others. */
async function cleanUpAll([first, ...later]: (() => Promise<unknown>)[]): Promise<void> {
  if (first) await cleanUpAll(later).finally(first);
}

/** No command of a drill learns where the real server is. */
function withoutOurs(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("RESUMEGATE_")));
}

/** The drill's variables win over the job's and over each stage's. */
function pointAtDummies(job: DrilledJob, known: Environment): DrilledJob {
  const env = Object.fromEntries(
    Object.entries(job.drill.env).map(([name, value]) => [name, fillVariables(value, known)]),
  );
  const stages = job.stages.map((stage) => ({ ...stage, env: { ...stage.env, ...env } }));
  return { ...job, env: { ...job.env, ...env }, stages };
}
