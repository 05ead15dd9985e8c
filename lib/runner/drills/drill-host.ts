import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { reasonOf, type Phrase } from "@/lib/base/statement";
import type { OrderView } from "@/lib/protocol/orders";
import { names } from "@/lib/rules/decision/stages";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { Host } from "@/lib/runner/config/host";
import { findJob, loadConfig, type HostJob } from "@/lib/runner/config/load-config";
import type { RunOutcome } from "@/lib/runner/reporting/run-outcome";
import { carryOutOrder } from "@/lib/runner/runs/carry-out-order";
import { runJob } from "@/lib/runner/runs/run-job";
import { ServerClient } from "@/lib/runner/server/server-client";
import { startStandIn, type StandIn } from "./stand-in-server";

export type DrillContext = Omit<Host, "server">;

export interface DrillRun {
  /** Why it stopped; null if it finished. */
  stop: Phrase | null;
  stoppedIn: string | undefined;
  /** The stages that are still to do. */
  unfinished: string[];
  mayHaveWritten: string[];
}

/** A host with a state folder and a server of its own, on which the real runner works. Two of them share no lease. */
export class DrillHost {
  private constructor(
    private readonly host: Host,
    private readonly job: HostJob,
    private readonly period: string,
    private readonly folder: string,
    private readonly standIn: StandIn,
  ) {}

  static async open(around: DrillContext, job: HostJob, period: string, folder: string): Promise<DrillHost> {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const standIn = await startStandIn(job, period);
    const env = { ...around.env, RESUMEGATE_URL: standIn.url, RESUMEGATE_STATE_DIR: folder };
    return new DrillHost({ ...around, env, server: new ServerClient(standIn) }, job, period, folder, standIn);
  }

  /** As the scheduler would. */
  async start(stages: StageConfig[] = this.job.stages): Promise<DrillRun> {
    const job = findJob(loadConfig(this.configure(stages)), this.job.name);
    return this.read(await runJob(this.host, job, { period: this.period }));
  }

  /** As the agent would, once a person has seen that these stages are still to do. */
  async resume(run: string[]): Promise<Pick<DrillRun, "stop">> {
    const { name: job, stages } = this.job;
    const continuedStages = this.standIn.ledger.stagesWithItems.filter((stage) => run.includes(stage));
    const order = {
      id: "drill",
      job,
      period: this.period,
      fromStage: run[0],
      run,
      stages,
      repeatStages: [],
      continuedStages,
    };
    const retry = this.job.definition.retry ?? null;
    const claim = {
      order: order as unknown as OrderView,
      claim: "drill",
      silenceSeconds: 3600,
      retry,
      stages,
      runs: this.standIn.ledger.runs(),
    };
    return carryOutOrder(this.host, claim, { configFile: this.configure(stages) });
  }

  close(): Promise<void> {
    return this.standIn.stop();
  }

  private configure(stages: StageConfig[]): string {
    const { name, directory, env, stagesAtOnce, definition } = this.job;
    const file = path.join(this.folder, "resumegate.yaml");
    writeFileSync(
      file,
      JSON.stringify({ jobs: { [name]: { directory, env, stages, stagesAtOnce, retry: definition.retry } } }),
    );
    return file;
  }

  private read({ runId, stop, ending }: RunOutcome): DrillRun {
    const run = this.standIn.ledger.run(runId);
    const unfinished = names(this.job.stages).filter((name) => !run?.finished.includes(name));
    const stoppedIn = ending.failedStage ?? unfinished[0];
    return {
      stop: stop && (reasonOf(ending) || stop),
      stoppedIn,
      unfinished,
      mayHaveWritten: run?.mayHaveWritten ?? [],
    };
  }
}
