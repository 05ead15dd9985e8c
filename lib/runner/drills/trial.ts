import { randomBytes, randomInt } from "node:crypto";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Statement } from "@/lib/base/statement";
import { isWriting } from "@/lib/rules/decision/stages";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { nextSlot } from "@/lib/rules/schedule/slots";
import type { DrillConfig } from "@/lib/runner/config/config-schema";
import type { HostJob } from "@/lib/runner/config/load-config";
import { StatedError } from "@/lib/runner/system/cause-of";
import { fillVariables, type Environment } from "@/lib/runner/system/environment";
import { runSays } from "@/lib/runner/system/run-says";
import { DrillHost, type DrillContext } from "./drill-host";
import { drillSays } from "./drill-says";
import { TestDestination, type Counts } from "./test-destination";

type DrilledJob = HostJob & { drill: DrillConfig };

/** Without a test destination for every write, a drill would break and fill the real ones. */
export function requireDrill(job: HostJob, env: Environment): DrilledJob {
  const { drill } = job;
  if (!drill) {
    throw new Error(
      `Nothing was run: ${job.name} has no drill section. A drill breaks things on purpose, so it needs a dummy input ` +
        'and a test destination, given under "drill:" in resumegate.yaml.',
    );
  }
  const writing = job.stages.filter(isWriting).map(({ name }) => name);
  const unknown = Object.keys(drill.destinations).find((name) => !writing.includes(name));
  if (unknown)
    throw job.errorAt(["drill", "destinations", unknown], "There is no save or external stage of this name.");
  const lacking = writing.find((name) => !Object.hasOwn(drill.destinations, name));
  if (lacking) throw job.errorAt(["drill", "destinations"], `Give a test destination for "${lacking}" too.`);
  if (!drill.removeInput && job.stages.some(({ kind }) => kind === "input")) {
    throw job.errorAt(["drill"], "Give removeInput, the command that takes the dummy input away.");
  }

  const isReal = (own?: Environment): boolean =>
    Object.entries(drill.env).every(([name, value]) => (own?.[name] ?? job.env[name] ?? env[name]) === value);
  if (job.stages.filter(isWriting).some((stage) => isReal(stage.env))) {
    throw job.errorAt(["drill", "env"], "A real run has these same values, so the drill would write where it does.");
  }
  return { ...job, drill };
}

/** One go at the job, with its dummy input in place and nothing at its test destination. */
export interface Trial {
  job: DrilledJob;
  destination: TestDestination;
  host: DrillHost;
  /** One more host, which knows nothing of the first. */
  anotherHost(): Promise<DrillHost>;
}

export type InTrial = <Result>(act: (trial: Trial) => Promise<Result>) => Promise<Result>;

export function describeCounts(counts: Counts): Statement {
  const [first, ...others] = Object.entries(counts).map(([stage, count]) =>
    drillSays(count === 1 ? "countOne" : "count", { count, stage }),
  );
  return others.reduce((all, second) => runSays("two", { first: all, second }), first ?? drillSays("nothing"));
}

/** Sets a trial up in a scratch folder, and leaves no process or file of it behind. */
export async function inTrial<Result>(
  outside: DrillContext,
  real: DrilledJob,
  act: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(path.join(tmpdir(), "resumegate-drill-"));
  const cleanUps: (() => Promise<unknown>)[] = [() => rm(scratch, { recursive: true, force: true, maxRetries: 3 })];
  try {
    const period = dummyPeriod(real);
    const around = {
      ...outside,
      env: { ...withoutResumegateVariables(outside.env), RESUMEGATE_DRILL_DIR: path.join(scratch, "drill") },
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
      throw new StatedError(drillSays("notEmpty", { counts: describeCounts(before) }));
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
function withoutResumegateVariables(env: Environment): Environment {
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

/** Shaped like the job's own, but long past. It varies, because a test service may remember idempotency keys. */
function dummyPeriod({ drill, definition }: DrilledJob): string {
  if (drill.period) return drill.period;
  const { schedule, period = { unit: "slot", offset: 0 } } = definition;
  if (!schedule || !("cron" in schedule)) return `drill-${randomBytes(4).toString("hex")}`;
  const someTime = randomInt(Date.UTC(1990, 0), Date.UTC(2010, 0));
  return periodOfSlot(schedule, period, nextSlot(schedule, someTime) ?? someTime);
}
