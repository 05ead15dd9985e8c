import { existsSync } from "node:fs";
import { join } from "node:path";
import type { PeriodKey } from "@/lib/base/fields";
import { log } from "@/lib/base/log";
import { confirmJob } from "@/lib/core/definitions/confirm-job";
import type { Example } from "@/lib/entry/demo/try-example";
import { SYSTEM, requireRole } from "@/lib/platform/access/actor";
import { endToken, issueToken } from "@/lib/platform/access/tokens";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";

const TOKEN_NAME = "Built-in example";

export interface BuiltInExample {
  tryIt(actor: Actor, now: Date): Promise<PeriodKey>;
  /** After a restart: starts its chat and agent again, if someone tried it and has not finished. */
  carryOn(): Promise<void>;
  stop(): Promise<void>;
}

/** The example really runs: it is an ordinary job with an ordinary token, whose host happens to be the server's. */
export function builtInExample(url: string, dataDir: string): BuiltInExample {
  const folder = join(dataDir, "example");
  let running: Promise<Example> | undefined;

  async function start(): Promise<Example> {
    const { EXAMPLE_JOB, startExample } = await import("@/lib/entry/demo/try-example");
    const earlier = await read().token.findMany({
      where: { name: TOKEN_NAME, createdBy: SYSTEM.name, revokedAt: null },
    });
    for (const { id } of earlier) await endToken(SYSTEM, id, new Date());
    const { token } = await issueToken(SYSTEM, { kind: "job", name: TOKEN_NAME, jobs: [EXAMPLE_JOB] }, new Date());
    return startExample({ url, token, folder });
  }

  function started(): Promise<Example> {
    running ??= start().catch((error: unknown) => {
      running = undefined;
      throw error;
    });
    return running;
  }

  return {
    async tryIt(actor, now) {
      requireRole(actor, "responder");
      const { job, period } = await started();
      await confirmJob(actor, job, now);
      return { job, period };
    },
    async carryOn() {
      if (!existsSync(folder)) return;
      const { EXAMPLE_JOB } = await import("@/lib/entry/demo/try-example");
      const open = await read().period.count({
        where: { job: { key: EXAMPLE_JOB }, state: { notIn: ["ok", "closed"] } },
      });
      if (open > 0) await started().catch((error: unknown) => log.error(error, "The example could not start again."));
    },
    async stop() {
      await (await running?.catch(() => undefined))?.stop();
    },
  };
}
