import { read } from "@/lib/db/database";
import type { Tx } from "@/lib/db/driver";
import { saveRows } from "@/lib/db/sql";
import type { JobSource } from "./views";

const idOf = (jobId: number, runId = ""): string => `${jobId}/${runId}`;

/** About the job where there is no `runId`. It replaces what was there. Viewers read it, so mask secrets first. */
export function saveEvidence(tx: Tx, items: { jobId: number; runId?: string; evidence: unknown }[]): Promise<void> {
  const latest = new Map(items.map(({ jobId, runId, evidence }) => [idOf(jobId, runId), JSON.stringify(evidence)]));
  return saveRows(
    tx,
    "SourceEvidence",
    [...latest].map(([id, evidence]) => ({ id, evidence })),
  );
}

export async function evidenceOf(jobId: number, runIds: string[]): Promise<JobSource["evidence"]> {
  const ids = ["", ...runIds].map((runId) => idOf(jobId, runId));
  const rows = await read().sourceEvidence.findMany({ where: { id: { in: ids } } });
  const found = new Map(rows.map(({ id, evidence }) => [id, JSON.parse(evidence) as unknown]));
  const runs = runIds.map((runId) => [runId, found.get(idOf(jobId, runId))] as const);
  return {
    job: found.get(idOf(jobId)) ?? null,
    runs: Object.fromEntries(runs.filter(([, each]) => each !== undefined)),
  };
}
