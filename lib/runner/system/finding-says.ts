import { statements, type Statement } from "@/lib/base/statement";
import { hostFindings } from "@/lib/i18n/en/host-findings";
import { runSays } from "./run-says";

export const findingSays = statements("hostSays.finding", hostFindings);

/** For an inspection command that said neither "found" nor "absent". */
export function inspectionFailed(lastLine: string, ending: Statement): Statement {
  const ours = findingSays("command", { did: ending });
  return lastLine ? runSays("withJobsWords", { job: lastLine, ours }) : ours;
}
