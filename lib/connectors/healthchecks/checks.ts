import { randomUUID } from "node:crypto";
import { digest } from "@/lib/base/digest";
import { jobKey } from "@/lib/base/fields";
import type { Job } from "@/lib/core/jobs/job";
import type { Pairing } from "@/lib/core/records/ping-pairing";
import { seal } from "@/lib/platform/access/sealing";
import { driver, write } from "@/lib/platform/database/database";
import type { PingCheck, Tx } from "@/lib/platform/database/driver";
import type { JobInput } from "@/lib/protocol/job-definition";

const DAY_SECONDS = 86_400;

/** No constraint keeps slugs apart, so those who hand out slugs and names take turns. */
export function changeChecks<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  return write(async (tx) => {
    await driver().lockName(tx, "ping-checks");
    return work(tx);
  });
}

/** Seen only from outside, such a job is one stage that may write. It sends no heartbeats, so its grace is its silence limit. */
export function pingedDefinition(graceSeconds: number): JobInput {
  return {
    stages: [{ name: "run", kind: "save" }],
    resume: { via: "by_hand" },
    graceSeconds,
    silenceSeconds: Math.max(1, graceSeconds),
    maxDurationSeconds: Math.max(DAY_SECONDS, graceSeconds),
  };
}

export function uuidColumns(uuid: string = randomUUID()): Pick<PingCheck, "uuidHash" | "sealedUuid" | "standIn"> {
  return { uuidHash: digest(uuid), sealedUuid: seal(uuid), standIn: false };
}

export async function addCheck(tx: Tx, job: Job, columns: Partial<PingCheck>): Promise<void> {
  const pairing = JSON.stringify({ open: [] } satisfies Pairing);
  await tx.pingCheck.create({
    data: { id: job.id, jobKey: job.key, postOnly: false, pairing, ...uuidColumns(), ...columns },
  });
}

/** A check never takes over a job that is reported in another way: each of its runs would then count twice. */
export function freeName(name: string, takenKeys: Set<string>): string {
  let free = name;
  for (let count = 2; takenKeys.has(jobKey(free)); count++) free = `${name} (${count})`;
  return free;
}
