import { mustGet } from "@/lib/base/collections";
import { asReason, reasonOf, type Phrase, type Statement } from "@/lib/base/statement";
import { actorOf } from "@/lib/connectors/framework/link-job";
import { scheduleAt, type Job } from "@/lib/core/jobs/job";
import { orderView } from "@/lib/core/periods/orders";
import { storeRecords, type Submission } from "@/lib/core/records/store-records";
import { saveEvidence } from "@/lib/core/sources/evidence";
import { lockJobsOf } from "@/lib/core/sources/lock-source";
import { announce } from "@/lib/platform/database/changes";
import type { N8nExecution, Order, Tx, N8nWorkflow, Source } from "@/lib/platform/database/driver";
import { saveRows } from "@/lib/platform/database/sql";
import { isSent } from "@/lib/protocol/orders";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { isWriting } from "@/lib/rules/decision/stages";
import { inferSlot, periodOfSlot } from "@/lib/rules/schedule/periods";
import { isCron } from "@/lib/rules/schedule/types";
import { GONE, readEnding, type Ending, type Summary } from "./read-execution";
import { ONE_STAGE } from "./read-workflow";
import type { Header } from "./replies";
import { rowId, saveWorkflow, stateOf } from "./rows";
import type { ExecutionView, RunEvidence } from "./views";

export interface Place extends Pick<N8nExecution, "runId" | "doubt"> {
  period?: string;
  orderId?: string;
}

/** The two clocks may differ. */
const CLOCK_SLACK_MS = 60_000;

function awaitsRun(order: Order, startedAt: Date): boolean {
  const waiting = isSent(order.via)
    ? order.claimedAt && ["claimed", "unknown"].includes(order.status)
    : order.status === "issued";
  return !!waiting && order.runId === null && startedAt.getTime() >= order.issuedAt.getTime() - CLOCK_SLACK_MS;
}

/**
 * A retry belongs to the period of what it retries, whenever it runs. It is a new run where it carries out an order,
 * and where it is a second retry, which then shows as a duplicate. Otherwise it continues the run: as one of its own,
 * it would seem to have done again the nodes that it only took over.
 */
async function placeRetry(
  tx: Tx,
  job: Job,
  parent: N8nExecution,
  { id, startedAt }: { id: number; startedAt: Date },
): Promise<Place> {
  if (parent.runId === null) return { runId: null, doubt: null };
  const run = await tx.run.findFirst({
    where: { runId: parent.runId, jobId: job.id },
    orderBy: { id: "desc" },
    select: { period: { select: { name: true, orders: { orderBy: { number: "desc" }, take: 1 } } } },
  });
  const own = { runId: String(id), period: run?.period.name, doubt: null };
  if (parent.retried) return own;

  const [order] = run?.period.orders ?? [];
  if (order && awaitsRun(order, startedAt)) {
    const { stages, run: ordered } = orderView({ job: job.name, period: own.period ?? "" }, order);
    // Where the workflow forks, the retry's own record shows the rules what it ran.
    const starts = isLine(stages) ? [order.fromStage] : ordered;
    const elsewhere = parent.failedStage !== null && !starts.includes(parent.failedStage);
    const doubt = JSON.stringify(
      sourceSays("n8nRetriedElsewhere", { wanted: order.fromStage, actual: parent.failedStage ?? "" }),
    );
    return { ...own, orderId: order.id, doubt: elsewhere ? doubt : null };
  }
  const stage = job.definition.stages.find(({ name }) => name === parent.failedStage);
  const harmless = stage && (!isWriting(stage) || stage.repeatSafe);
  const doubt = JSON.stringify(sourceSays("n8nRetriedWrite"));
  return { runId: parent.runId, doubt: parent.doubt ?? (harmless ? null : doubt) };
}

/** A stored doubt is a statement as JSON, or plain text in an older row. */
const readDoubt = (stored: string): Phrase => (stored.startsWith("{") ? (JSON.parse(stored) as Statement) : stored);

export interface Sighting {
  id: number;
  workflowId: string;
  /** Null where n8n no longer has it. */
  header: Header | null;
  summary: Summary | null;
}

const MOST_FROM_EDITOR = 5;
const MOST_NODES = 500;

export const isOpen = (status: string): boolean => ["new", "running", "waiting"].includes(status);
export const isFromEditor = ({ mode }: Header): boolean => ["manual", "evaluation", "internal"].includes(mode);

/** n8n starts at some second of the slot's minute. Left to be inferred, a late one could pass for the next slot's run. */
function periodOfMinute(job: Job, startedAt: Date): string | undefined {
  const { schedule, period } = scheduleAt(job, startedAt.getTime());
  if (!isCron(schedule)) return undefined;
  const slot = inferSlot(schedule, startedAt.getTime(), 0);
  return slot !== null && startedAt.getTime() - slot < 60_000 ? periodOfSlot(schedule, period, slot) : undefined;
}

async function firstSight(
  tx: Tx,
  job: Job,
  header: Header,
  parent: N8nExecution | undefined,
  now: Date,
): Promise<Place & Pick<N8nExecution, "startedAt" | "ranAsOf">> {
  const { id, retryOf } = header;
  const startedAt = header.createdAt ?? header.startedAt ?? header.stoppedAt ?? now;
  if (parent) return { ...(await placeRetry(tx, job, parent, { id, startedAt })), startedAt, ranAsOf: parent.ranAsOf };
  const place = { runId: isFromEditor(header) ? null : String(id), doubt: null, startedAt };
  // What it retries is gone. By its own time it would pass for the run of a later slot.
  if (retryOf) return { ...place, period: `execution-${retryOf}`, ranAsOf: new Date(0) };
  return { ...place, period: periodOfMinute(job, startedAt), ranAsOf: startedAt };
}

type Words = Ending & Pick<RunRecord, "startedAt" | "lastSeenAt">;

/** What there is to tell of an execution now, if anything. It notes on the row what was told. */
function wordsOf(
  row: N8nExecution,
  { id, header, summary }: Sighting,
  { job, workflow, parent }: { job: Job; workflow: N8nWorkflow; parent: N8nExecution | undefined },
  now: Date,
): Words | null {
  const continues = row.runId !== String(id);
  // A second start, or `running` after an end, would read as a run ID that was used twice.
  const start = continues ? {} : { startedAt: row.startedAt.toISOString() };
  if (row.open && continues) {
    if (row.heardAt) return null;
    row.heardAt = row.startedAt;
    return {
      status: "unknown",
      lastSeenAt: row.startedAt.toISOString(),
      ...asReason(sourceSays("n8nRetrying", { id })),
    };
  }
  if (row.open) {
    if (row.heardAt && now.getTime() - row.heardAt.getTime() < (job.definition.silenceSeconds * 1000) / 3) return null;
    row.heardAt = now;
    return { status: "running", ...start };
  }
  const times = { startedAt: header?.startedAt?.getTime(), endedAt: row.stoppedAt?.getTime() };
  const { emptyIsFine, oneStageUntil = -1 } = stateOf(workflow);
  const stages = row.ranAsOf.getTime() <= oneStageUntil ? ONE_STAGE : job.definition.stages;
  const reusedUntil = header?.retryOf && !continues ? (parent?.stoppedAt ?? row.startedAt).getTime() : undefined;
  const ending = readEnding(row.status, summary, { stages, emptyIsFine, reusedUntil }, times);
  row.failedStage = ending.failedStage ?? null;
  // The end must be the latest word, whatever the two clocks say.
  row.heardAt = new Date(Math.max((row.stoppedAt ?? now).getTime(), (row.heardAt?.getTime() ?? 0) + 1));
  const words = { ...ending, ...start, lastSeenAt: row.heardAt.toISOString() };
  if (ending.status !== "succeeded") return words;
  if (row.doubt) return { ...words, status: "unknown", ...asReason(readDoubt(row.doubt)) };
  return continues ? { ...words, ...asReason(reasonOf(ending) || sourceSays("n8nRetried", { id })) } : words;
}

function noteFromEditor(tx: Tx, workflow: N8nWorkflow, view: ExecutionView): Promise<N8nWorkflow> {
  const state = stateOf(workflow);
  const all = [...state.fromEditor.filter(({ id }) => id !== view.id), view].sort((a, b) => a.id - b.id);
  return saveWorkflow(tx, workflow, { ...state, fromEditor: all.slice(-MOST_FROM_EDITOR) });
}

/** Turns sightings, oldest first, into records. One that has been stored with its end is never stored again. */
export async function storeExecutions(
  tx: Tx,
  source: Source,
  workflows: Map<string, N8nWorkflow>,
  sightings: Sighting[],
  now: Date,
): Promise<void> {
  if (sightings.length === 0) return;
  const idOf = (id: string | number): string => rowId(source.id, id);
  const jobs = new Map((await lockJobsOf(tx, source)).map((job) => [job.id, job]));
  const ids = sightings.flatMap(({ id, header }) => [id, header?.retryOf ?? id].map(idOf));
  const rows = new Map((await tx.n8nExecution.findMany({ where: { id: { in: ids } } })).map((row) => [row.id, row]));
  const evidence: { jobId: number; runId: string; evidence: RunEvidence }[] = [];
  const submissions: Submission[] = [];
  const flush = async (): Promise<unknown> => submissions.length > 0 && storeRecords(tx, submissions.splice(0), now);

  for (const sighting of sightings) {
    const { id, workflowId, header, summary } = sighting;
    const [workflow, known] = [workflows.get(idOf(workflowId)), rows.get(idOf(id))];
    if (!workflow || known?.open === false) continue;
    const job = mustGet(jobs, workflow.jobId);
    const parent = header?.retryOf ? rows.get(idOf(header.retryOf)) : undefined;
    // A retry is placed by its parent's run.
    if (parent && !known) await flush();
    const base = known ?? (header && (await firstSight(tx, job, header, parent, now)));
    if (!base) continue;
    if (parent) parent.retried = true;

    const status = header?.status ?? GONE;
    const { period, orderId, ...kept } = base as Place & typeof base;
    const row: N8nExecution = {
      ...{
        id: idOf(id),
        sourceId: source.id,
        workflowId,
        jobId: job.id,
        heardAt: null,
        failedStage: null,
        retried: false,
      },
      ...kept,
      status,
      open: isOpen(status),
      stoppedAt: isOpen(status) ? null : (header?.stoppedAt ?? null),
    };
    rows.set(row.id, row);
    const view = { id, status, startedAt: row.startedAt.toISOString() };
    const told = row.runId === null ? null : wordsOf(row, sighting, { job, workflow, parent }, now);
    const { retryRuns, ...words } = told ?? {};
    if (status !== known?.status) {
      announce("job", job.name);
      const more = { retryOf: header?.retryOf ?? null, nodes: summary?.nodes.slice(0, MOST_NODES) ?? null, retryRuns };
      if (row.runId === null) workflows.set(workflow.id, await noteFromEditor(tx, workflow, view));
      else evidence.push({ jobId: job.id, runId: row.runId, evidence: { ...view, ...more } });
    }
    if (!told || row.runId === null) continue;
    submissions.push({
      actor: actorOf(source),
      records: [{ job: job.name, runId: row.runId, period, orderId, ...words }],
      imported: source.syncedAt === null || (row.stoppedAt !== null && row.stoppedAt < workflow.watchedFrom),
    });
  }
  await flush();
  await saveRows(tx, "N8nExecution", [...rows.values()]);
  await saveEvidence(tx, evidence);
}
