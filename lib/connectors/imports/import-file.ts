import { createHash } from "node:crypto";
import { Problem } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import { maskFields } from "@/lib/base/mask-secrets";
import { clockFrom } from "@/lib/base/slices";
import type { Statement } from "@/lib/base/statement";
import { checkMemory, inSlices } from "@/lib/connectors/sheet/pacing";
import { jobFromRow, timeZoneOf } from "@/lib/core/jobs/job";
import { withMaskedNames } from "@/lib/core/records/clean-record";
import { ORIGIN, type TracedRecord } from "@/lib/core/records/origin";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { ImportAnswer, ImportDetail, ImportEvent, RememberedMapping } from "@/lib/protocol/imports";
import { namesOf } from "@/lib/protocol/job-names";
import { hasDerivedId } from "./assign-runs";
import { compareWithStored } from "./compare-with-stored";
import { readExport } from "./export-format";
import { groupPeriods } from "./group-periods";
import type { ImportQuery } from "./import-query";
import { findMapping, mappingChange, type MappingChange } from "./remembered-mappings";
import { say } from "./say";
import { storeFile } from "./store-file";

const RECORDS_PREVIEWED = 20;
const CORRECTIONS_LISTED = 1000;

interface ImportWatcher {
  /** Throws to abandon the work. */
  tell?: (event: ImportEvent) => void;
  /** Throws if the import must not go on. */
  beforeCommit?: () => unknown;
}

async function jobZones(): Promise<Map<string, string | null>> {
  const jobs = (await read().job.findMany({ where: { watched: true } })).map(jobFromRow);
  return new Map(jobs.flatMap((job) => namesOf(job).map((name) => [jobKey(name), timeZoneOf(job)])));
}

async function digestOfFile(bytes: Buffer): Promise<string> {
  const hash = createHash("sha256");
  for await (const slice of inSlices(bytes)) hash.update(slice);
  return hash.digest("base64url");
}

interface ReadFile {
  records: TracedRecord[];
  warnings: Statement[];
  /** The remembered mapping, if it was used. */
  used?: RememberedMapping;
  mapping?: MappingChange;
}

/** Every record of the file, or a refusal that names its bad rows. */
async function readFile(
  bytes: Buffer,
  { timeZone, mapping, words, remembered, worksheet, encoding, dateOrder }: ImportQuery,
  now: Date,
  tell: (event: ImportEvent) => void,
): Promise<ReadFile> {
  tell({ progress: { step: "opening", share: 0 } });
  const exported = !mapping && !words && (await readExport(bytes, now));
  if (exported) return { records: exported, warnings: [] };

  // The readers and their libraries are 1.4 MB of code, so a start does not load them.
  const { openSheet } = await import("@/lib/connectors/sheet/read-sheet");
  const zones = await jobZones();
  const found: { headers: string[]; stored?: RememberedMapping; used?: RememberedMapping } = { headers: [] };
  const sheet = await openSheet(bytes, {
    ...{ timeZone, mapping, words, worksheet, encoding, dateOrder },
    zoneOfJob: (job) => zones.get(jobKey(job)) ?? undefined,
    async recall(headers) {
      const stored = await findMapping(headers);
      return Object.assign(found, { headers, stored, used: remembered === "use" ? stored : undefined }).used;
    },
    onProgress: (share) => tell({ progress: { step: "opening", share } }),
  });
  const { headers, stored, used } = found;
  tell({ layout: sheet.layout, remembered: used });
  const records: TracedRecord[] = [];
  for await (const batch of sheet.batches()) {
    for (const { record, hasDerivedId } of batch)
      records.push(hasDerivedId ? { ...withMaskedNames(record), [ORIGIN]: { hasDerivedId } } : withMaskedNames(record));
    tell({ progress: { step: "reading", share: records.length / sheet.rowCount } });
  }
  const change = remembered === "ignore" ? undefined : mappingChange(headers, sheet.layout, stored);
  return { records, warnings: sheet.warnings(), used, mapping: change };
}

/**
 * Reads and checks the whole file before anything is stored, so one bad row stores nothing. A dry run takes the same
 * steps but the last, so its counts and warnings are the real ones. Nothing is ever voided here.
 */
export async function importFile(
  actor: Actor,
  bytes: Buffer,
  query: ImportQuery,
  now: Date,
  { tell = () => undefined, beforeCommit = () => undefined }: ImportWatcher = {},
): Promise<ImportAnswer | ImportDetail> {
  requireRole(actor, "responder");
  // An import takes a while, and must not judge a period at a time before another writer's.
  const clock = clockFrom(now);

  const { records, warnings, used, mapping } = await readFile(bytes, query, now, tell);
  const total = records.length;
  const derivedRunIds = records.filter(hasDerivedId).length;
  const periods = await groupPeriods(records, now);
  const found = await compareWithStored(periods, query.name, now, (rows) =>
    tell({ progress: { step: "comparing", share: rows / total } }),
  );
  const accepted = query.dryRun
    ? found.accepted
    : await storeFile({
        ...{
          actor,
          total,
          clock,
          beforeCommit,
          name: query.name,
          digest: await digestOfFile(bytes),
          changed: found.changed,
        },
        mapping,
        onProgress: (rows) => tell({ progress: { step: "storing", share: rows / total } }),
      });

  const counts = { accepted, duplicates: total - accepted };
  // Such an answer is a second copy of every record.
  if (query.dryRun && !query.detail) checkMemory(periods.reduce((sum, { bytes }) => sum + bytes, 0));
  const preview = query.dryRun && { records: query.detail ? maskFields(records.slice(0, RECORDS_PREVIEWED)) : records };
  const statements = [...warnings, ...found.warnings.values()];
  const correctionCount = found.corrections.size;
  if (query.detail) {
    return {
      ...{ ...counts, ...preview, warnings: statements.map(({ text }) => text), warningStatements: statements },
      ...{ derivedRunIds, mappingChanged: !!mapping, correctionCount },
      corrections: [...found.corrections.values()].slice(0, CORRECTIONS_LISTED),
    };
  }
  // The plain answer has no other place to say these.
  if (used) statements.unshift(say("usedRemembered", { name: used.by }));
  if (derivedRunIds > 0) statements.push(say("derivedRunIds", { count: derivedRunIds }));
  if (correctionCount > 0) statements.push(say("replaced", { count: correctionCount }));
  return { ...counts, warnings: statements.map(({ text }) => text), ...preview };
}

// A file is held in memory while it is imported, so the bound is each server's own. Nothing else rests on it.
const AT_ONCE = 2;
const MOST_WAITING = 16;
const RETRY_SECONDS = 30;

let running = 0;
const waiting: (() => void)[] = [];

export async function takeTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (running < AT_ONCE) running += 1;
  else if (waiting.length < MOST_WAITING) await new Promise<void>((resolve) => waiting.push(resolve));
  else throw new Problem("too_many", say("tooManyWaiting"), [], RETRY_SECONDS);
  try {
    return await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running -= 1;
  }
}
