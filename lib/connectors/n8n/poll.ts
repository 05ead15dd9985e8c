import { chunks } from "@/lib/base/collections";
import type { Statement } from "@/lib/base/statement";
import { storePart } from "@/lib/connectors/framework/store-sync";
import { SourceFault, type Poll, type Reading } from "@/lib/core/sources/connector";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { read } from "@/lib/platform/database/database";
import type { N8nExecution, Source, Tx } from "@/lib/platform/database/driver";
import { listWorkflows, readExecution, readHeader, type Access } from "./api";
import { findExecutions, nextCursor, type Cursor } from "./find-executions";
import type { N8nSettings } from "./inputs";
import { linkWorkflows } from "./link-workflows";
import { summarize } from "./read-execution";
import type { Header, Workflow } from "./replies";
import { executionIdOf, rowId } from "./rows";
import { isFromEditor, isOpen, storeExecutions, type Sighting } from "./store-executions";

/** Bounds one commit, and what a backlog loses if its reading breaks off. */
const EXECUTIONS_PER_COMMIT = 100;

async function storedRows(sourceId: string, ids: number[]): Promise<Map<number, N8nExecution>> {
  const rows = await read().n8nExecution.findMany({ where: { sourceId, open: true } });
  for (const some of chunks(ids, 500))
    rows.push(
      ...(await read().n8nExecution.findMany({ where: { id: { in: some.map((id) => rowId(sourceId, id)) } } })),
    );
  return new Map(rows.map((row) => [executionIdOf(row), row]));
}

/** As after a restore of n8n's database, when its new executions would all pass for known ones. */
function isAnother(row: N8nExecution, { workflowId, startedAt }: Header): boolean {
  return workflowId !== row.workflowId || (!!row.stoppedAt && !!startedAt && startedAt > row.stoppedAt);
}

/** Oldest first: the new ones, those that a new one retries, and those that were under way, however old. */
async function whatToRead(access: Access, sourceId: string, found: Map<number, Header>): Promise<Sighting[]> {
  const stored = await storedRows(sourceId, [...found.keys()]);
  const wanted = new Map<number, Sighting>();
  for (const [id, row] of stored) {
    const header = found.get(id) ?? (await readHeader(access, id));
    if (header && isAnother(row, header)) throw new SourceFault(sourceError("n8nReusedId"));
    if (row.open) wanted.set(id, { id, workflowId: row.workflowId, header, summary: null });
  }
  const fresh = [...found.values()].filter(({ id }) => !stored.has(id));
  for (const header of fresh) {
    const { id, workflowId, retryOf } = header;
    wanted.set(id, { id, workflowId, header, summary: null });
    const isNew = retryOf && !found.has(retryOf) && !wanted.has(retryOf) && !stored.has(retryOf);
    const parent = isNew && (await readHeader(access, retryOf));
    if (parent) fresh.push(parent);
  }
  return [...wanted.values()].sort((a, b) => a.id - b.id);
}

/** Without the data, which must not pile up in memory. */
function headerOf({ id, workflowId, mode, status, retryOf, createdAt, startedAt, stoppedAt }: Header): Header {
  return { id, workflowId, mode, status, retryOf, createdAt, startedAt, stoppedAt };
}

async function withData(access: Access, sighting: Sighting): Promise<Sighting> {
  if (!sighting.header || isOpen(sighting.header.status) || isFromEditor(sighting.header)) return sighting;
  const execution = await readExecution(access, sighting.id);
  if (!execution) return sighting;
  return { ...sighting, header: headerOf(execution), summary: summarize(execution) };
}

/** A workflow that the key has lost sight of looks just like one that never starts. */
async function unseen(
  { id }: Source,
  workflows: Workflow[],
): Promise<{ unreadKeys: string[]; fault: Statement | null }> {
  const seen = new Set(workflows.map((workflow) => workflow.id));
  const select = { name: true, sourceKey: true, paused: true };
  const jobs = await read().job.findMany({ where: { sourceId: id }, select });
  const lost = jobs.filter(({ sourceKey }) => !seen.has(sourceKey ?? ""));
  const names = lost.filter(({ paused }) => !paused).map(({ name }) => `"${name}"`);
  return {
    unreadKeys: lost.map(({ sourceKey }) => sourceKey ?? ""),
    fault: names.length > 0 ? sourceError("n8nWorkflowsLost", { names: names.join(", ") }) : null,
  };
}

export async function poll({
  source,
  settings,
  cursor: before,
  signal,
}: Poll<N8nSettings, Cursor>): Promise<Reading<Cursor>> {
  const access = { ...settings, signal };
  // Workflows second, so that every execution's workflow is among them.
  const found = await findExecutions(access, before);
  const workflows = await listWorkflows(access);
  const sightings = await whatToRead(access, source.id, found);

  const ran = new Set(
    sightings.flatMap(({ header }) => (header && !isFromEditor(header) && !header.retryOf ? header.workflowId : [])),
  );
  const store = async (tx: Tx, locked: Source, some: Sighting[], now: Date): Promise<void> => {
    const linked = await linkWorkflows(tx, locked, { workflows, ran, timeZone: settings.timeZone }, now);
    await storeExecutions(tx, locked, linked, some, now);
  };
  let batch: Sighting[] = [];
  for (const sighting of sightings) {
    batch.push(await withData(access, sighting));
    if (batch.length < EXECUTIONS_PER_COMMIT) continue;
    await storePart(source.id, (tx, locked) => store(tx, locked, batch, new Date()));
    batch = [];
  }
  const lost = await unseen(source, workflows);
  const next = nextCursor(before, found.keys());
  return {
    ...lost,
    // What an unseen workflow runs meanwhile must still lie ahead of the cursor when it is seen again.
    cursor: lost.fault && before ? { ...next, held: before.held ?? before.settled } : next,
    store: (tx, locked, now) => store(tx, locked, batch, now),
  };
}
