import { appendFileSync } from "node:fs";
import type { Environment } from "@/lib/runner/system/environment";
import { runSays } from "@/lib/runner/system/run-says";
import { askToBegin } from "@/lib/runner/wrap/stage-socket";
import type * as Api from "./api";

/** Outside a run there is nobody to tell. */
export function report(facts: object, env: Environment = process.env): void {
  if (env.RESUMEGATE_REPORT_FILE) appendFileSync(env.RESUMEGATE_REPORT_FILE, `${JSON.stringify(facts)}\n`);
}

export const input: typeof Api.input = (facts) => report({ input: facts });
export const artifact: typeof Api.artifact = (facts) => report({ artifact: facts });
export const effect: typeof Api.effect = (state, about) => report({ effect: { ...about, state } });
export const note: typeof Api.note = (text) => report({ note: text });

export const stage: typeof Api.stage = async (name) => {
  const socket = process.env.RESUMEGATE_STAGE_SOCKET;
  if (socket) return askToBegin(socket, name);
  // The command is one stage as a whole, which was recorded before it started.
  if (name !== process.env.RESUMEGATE_STAGE) note(runSays("reached", { stage: name }).text);
  return true;
};
