import { spawn } from "node:child_process";
import { once } from "node:events";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Item, OnceOptions } from "./api";
import { Refusal } from "./once";

const ABSENT = 3;
/** EX_NOPERM. Few programs end with it by accident, as many do with a small number. */
const REFUSED = 77;

/** The two steps of `once`, as commands. `signal` is passed on to the one that is running, and no other starts. */
export function onceCommands(check: string, action: string[], signal: AbortSignal): Pick<OnceOptions, "check" | "act"> {
  /** Not a process group of its own: whatever ends a stage must end this too. */
  async function run([program = "", ...args]: string[], item: Item, isAction: boolean): Promise<number | string> {
    let child;
    try {
      if (signal.aborted) throw new Error(`stopped by ${signal.reason}`);
      child = spawn(program, args, {
        env: { ...process.env, RESUMEGATE_KEY: item.key, RESUMEGATE_IDEMPOTENCY_KEY: item.idempotencyKey },
        // Standard input and output are the action's alone.
        stdio: isAction ? "inherit" : ["ignore", 2, 2],
      });
      if (!child.pid) await once(child, "spawn");
    } catch (error) {
      throw new Refusal(`the ${isAction ? "command" : "check"} was not started: ${causeOf(error)}`);
    }
    const end = (): boolean => child.kill("SIGTERM");
    signal.addEventListener("abort", end);
    const [code, killedBy] = (await once(child, "exit")) as [number | null, string];
    signal.removeEventListener("abort", end);
    return code ?? killedBy;
  }

  return {
    async check(item) {
      const end = await run(["/bin/sh", "-c", check], item, false);
      if (end !== 0 && end !== ABSENT) throw new Error(`the check ${describeEnd(end)}`);
      return end === 0 ? "found" : "absent";
    },
    async act(item) {
      const end = await run(action, item, true);
      if (end === REFUSED) throw new Refusal(`the command said with exit code ${REFUSED} that it was refused`);
      if (end !== 0) throw new Error(`it ${describeEnd(end)}`);
    },
  };
}

function describeEnd(end: number | string): string {
  return typeof end === "number" ? `exited with ${end}` : `was killed by ${end}`;
}
