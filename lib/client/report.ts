import { appendFileSync } from "node:fs";
import type { Environment } from "@/lib/runner/host";
import type * as Api from "./api";

/** Outside a run there is nobody to tell. */
export function report(facts: object, env: Environment = process.env): void {
  if (env.RESUMEGATE_REPORT_FILE) appendFileSync(env.RESUMEGATE_REPORT_FILE, `${JSON.stringify(facts)}\n`);
}

export const stage: typeof Api.stage = async (name) => report({ stage: name });
export const input: typeof Api.input = (facts) => report({ input: facts });
export const artifact: typeof Api.artifact = (facts) => report({ artifact: facts });
export const effect: typeof Api.effect = (state, about) => report({ effect: { ...about, state } });
export const note: typeof Api.note = (text) => report({ note: text });
