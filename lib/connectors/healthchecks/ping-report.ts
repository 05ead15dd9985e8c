import { cutTo } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { asReason, reasonOf, type Phrase, type Statement } from "@/lib/base/statement";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import { stageIndex, type Stage } from "@/lib/rules/decision/stages";
import { judgeOutcome, type Verdict } from "@/lib/rules/decision/success";
import type { Ping } from "./read-ping";

export type PingReport = Pick<
  RunRecord,
  "status" | "lastStage" | "failedStage" | "stageStates" | "exitCode" | "reason" | "reasonStatement" | "log" | "orderId"
>;

/** What a ping is to its run. `progress` is a stage's news in a run that goes on. */
export type Step = "start" | "progress" | "end" | "log";

/** A start or a log line claims no success, so only a failure beside it changes what it is. */
function outcomeOf({ signal, signs, exitCode }: Ping): Verdict {
  if (signal === "start" || signal === "log")
    return judgeOutcome([{ means: "running" }, ...signs.filter(({ means }) => means === "failure")]);
  const reason = exitCode ? sourceSays("exitStatus", { code: exitCode }) : sourceSays("reportedFailure");
  return judgeOutcome([signal === "fail" ? { means: "failure", ...asReason(reason) } : { means: "success" }, ...signs]);
}

function withLastLine(what: Phrase, log = ""): Statement {
  const lastLine = cutTo(maskSecrets(log).trim().split("\n").at(-1)?.trim() ?? "", 200);
  return lastLine ? sourceSays("withLastLine", { what, line: lastLine }) : sourceSays("sentence", { what });
}

function stepOf(ping: Ping, stages: Stage[]): { step: Step; report: PingReport } {
  const { signal, stage, exitCode, log } = ping;
  const at = stage ? stageIndex(stages, stage) : -1;
  const progress = (lastStage: string | undefined): ReturnType<typeof pingReport> => ({
    step: "progress",
    report: { status: "running", lastStage, log },
  });

  const { status, ...why } = outcomeOf(ping);
  if (status === "failed" || status === "unknown") {
    const failedStage = status === "failed" ? stage : undefined;
    return {
      step: "end",
      report: { status, failedStage, exitCode, ...asReason(withLastLine(reasonOf(why), log)), log },
    };
  }
  if (signal === "log") return stage ? progress(stage) : { step: "log", report: { log } };
  if (status === "running")
    return at > 0 ? progress(stages[at - 1]?.name) : { step: "start", report: { status: "running", log } };
  if (at >= 0 && at < stages.length - 1) return progress(stage);
  const lastStage = stage ?? (stages.length > 1 ? stages.at(-1)?.name : undefined);
  return { step: "end", report: { status: "succeeded", lastStage, exitCode, log } };
}

/** A failure names no effect: a ping cannot say what was written. A stage that the job lacks is passed on, to be shown. */
export function pingReport(ping: Ping, stages: Stage[]): { step: Step; report: PingReport } {
  const { step, report } = stepOf(ping, stages);
  return { step, report: { ...report, orderId: ping.orderId } };
}
