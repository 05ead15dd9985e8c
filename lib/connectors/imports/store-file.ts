import { v7 as uuid } from "uuid";
import { mustGet } from "@/lib/base/collections";
import { Problem } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { PERIODS_PER_SLICE, givingWay } from "@/lib/base/slices";
import { lockOrCreateJobs, saveJobs } from "@/lib/core/jobs/load-jobs";
import { ORIGIN } from "@/lib/core/records/origin";
import { storeRecords } from "@/lib/core/records/store-records";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Import, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { batchesOf, weightOf, type PeriodRows } from "./group-periods";
import { saveMapping, type MappingChange } from "./remembered-mappings";
import { say } from "./say";
import { withoutKnownExports } from "./stored-records";

interface FileToStore {
  actor: Actor;
  name: string | undefined;
  digest: string;
  total: number;
  changed: PeriodRows[];
  mapping: MappingChange | undefined;
  clock: () => Date;
  /** Throws if the import must not go on. */
  beforeCommit: () => unknown;
  onProgress: (rows: number) => void;
}

async function storeBatch(tx: Tx, actor: Actor, importId: string, batch: PeriodRows[], now: Date): Promise<number> {
  const records = batch.flatMap((group) => group.records);
  for (const record of records) record[ORIGIN] = { ...record[ORIGIN], importId };
  if (records.length === 0) return 0;
  // Locked first: another import of the same export may be storing these very IDs.
  const { jobs, created } = await lockOrCreateJobs(
    tx,
    records.map(({ job }) => job),
    now,
    "by_hand",
  );
  // A job that an export brings is judged by the rules that came with it. It is still unconfirmed.
  const brought = new Set(
    batch.flatMap(({ job, records }) => (created.has(job.key) && records[0]?.[ORIGIN]?.exported ? job : [])),
  );
  await saveJobs(tx, ...[...brought].map(({ key, definition }) => Object.assign(mustGet(jobs, key), { definition })));
  const [receipt] = await storeRecords(
    tx,
    [{ actor, records: await withoutKnownExports(records), imported: true }],
    now,
    jobs,
  );
  return receipt?.accepted ?? 0;
}

async function noteCommit(tx: Tx, actor: Actor, row: Import, isFirst: boolean): Promise<void> {
  const { name, digest, total, accepted, heardAt: at } = row;
  await tx.import.upsert({ where: { id: row.id }, create: row, update: row });
  if (row.status === "finished") {
    await tx.import.updateMany({
      where: { status: { in: ["storing", "cut_off"] }, digest },
      data: { status: "finished_later" },
    });
    await audit(tx, {
      actor,
      action: "file.imported",
      at,
      detail: { name, accepted, duplicates: total - accepted, digest },
    });
  } else if (isFirst) await audit(tx, { actor, action: "file.import_begun", at, detail: { name, total, digest } });
}

async function cutOff({ id, done, total }: Import, cause: unknown): Promise<Problem> {
  log.error(cause, "An import was cut off.");
  // If the database is what failed, the import's silence tells the same.
  await write((tx) => tx.import.updateMany({ where: { id, status: "storing" }, data: { status: "cut_off" } })).catch(
    () => undefined,
  );
  return new Problem("unavailable", say("cutOff", { done, total }));
}

/** Stores whole periods in short commits, each with a note of how far the import has come. Gives how many rows were new. */
export async function storeFile(file: FileToStore): Promise<number> {
  const { actor, name = null, digest, total, changed, clock } = file;
  const now = clock();
  const rowsIn = (groups: PeriodRows[]): number => groups.reduce((sum, { records }) => sum + records.length, 0);
  const batches = [...batchesOf(changed, weightOf, PERIODS_PER_SLICE)];
  const done = total - rowsIn(changed);
  let row: Import = {
    id: uuid(),
    name,
    digest,
    byName: actor.name,
    status: "storing",
    total,
    done,
    accepted: 0,
    startedAt: now,
    heardAt: now,
  };

  for (const [index, batch] of (batches.length > 0 ? batches : [[]]).entries()) {
    const commit = async (tx: Tx): Promise<Import> => {
      const at = clock();
      const accepted = row.accepted + (await storeBatch(tx, actor, row.id, batch, at));
      const status = index < batches.length - 1 ? "storing" : "finished";
      const next = { ...row, status, accepted, done: row.done + rowsIn(batch), heardAt: at };
      // With the first rows, so that an import which is cut off is finished by the same mapping.
      if (index === 0 && file.mapping) await saveMapping(tx, actor, file.mapping, at);
      await noteCommit(tx, actor, next, index === 0);
      return next;
    };
    try {
      await file.beforeCommit();
      row = await givingWay(() => write(commit));
    } catch (error) {
      throw index === 0 ? error : await cutOff(row, error);
    }
    file.onProgress(row.done);
  }
  return row.accepted;
}
