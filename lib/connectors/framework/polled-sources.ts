import { z } from "zod";
import { Problem, badInput, fieldError, parseInput } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { verbatim } from "@/lib/base/invalid";
import { statementOf } from "@/lib/base/statement";
import { SourceFault, connectorOf, type AnySettings, type Connector } from "@/lib/core/sources/connector";
import { evidenceOfJobs } from "@/lib/core/sources/evidence";
import { isLeftOut, sourceView } from "@/lib/core/sources/read-sources";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { hasRole, requireRole } from "@/lib/platform/access/actor";
import { read, write } from "@/lib/platform/database/database";
import type { Source } from "@/lib/platform/database/driver";
import { byId, get, patch, post, type Route } from "@/lib/platform/http/route";
import type { Actor } from "@/lib/protocol/access";
import type { SourceJobs } from "@/lib/protocol/attempts";
import type { PolledSourceView, ConnectionField, SourceView } from "@/lib/protocol/sources";
import { changeSourceSettings, findOrAddSource, settingsOf } from "./manage-sources";
import { pollNow, readAfresh } from "./poller";

type Polling = NonNullable<Connector["polling"]>;

const fieldsOf = ({ form }: Polling, ...types: ConnectionField["type"][]): string[] =>
  form.fields.filter(({ type }) => types.includes(type)).map(({ name }) => name);

/** Without the values that were taken away, and those of fields that the choices made do not ask for. */
function inUse({ form }: Polling, settings: AnySettings): AnySettings {
  const unasked = form.fields.filter(({ when }) => when && settings[when.field] !== when.is).map(({ name }) => name);
  return Object.fromEntries(
    Object.entries(settings).filter(([name, value]) => value !== null && !unasked.includes(name)),
  );
}

/** Each may be left out or null. The whole is validated once it has been merged with what is stored. */
function changeOf({ settings }: Polling): z.ZodObject {
  return z.strictObject(
    Object.fromEntries(Object.entries(settings.shape).map(([name, each]) => [name, z.nullish(each)])),
  );
}

async function findPolled(kind: string, id: string): Promise<{ source: Source; polling: Polling }> {
  const source = await read().source.findFirst({ where: { id, kind, removedAt: null } });
  const polling = source && connectorOf(kind).polling;
  if (!polling) throw new Problem("not_found", sourceError("noSourceOfKind", { kind, id }));
  return { source, polling };
}

async function requireReadable(polling: Polling, settings: AnySettings): Promise<void> {
  try {
    await polling.check(settings);
  } catch (error) {
    if (!(error instanceof SourceFault)) throw error;
    throw badInput(fieldError("", statementOf(error.phrase) ?? verbatim(error.message)));
  }
}

async function addPolled(
  actor: Actor,
  { kind, title, polling }: Connector & { polling: Polling },
  { name, ...given }: { name: string },
  now: Date,
): Promise<SourceView> {
  requireRole(actor, "admin");
  const settings = parseInput(polling.settings, inUse(polling, given));
  await requireReadable(polling, settings);
  return write(async (tx) => {
    const { source, added } = await findOrAddSource(tx, actor, { kind, name, settings }, now);
    if (!added) throw badInput(fieldError("name", sourceError("nameTaken", { title })));
    await tx.sourcePoll.create({ data: { id: source.id, dueAt: now, busyUntil: now } });
    return sourceView(source, now);
  });
}

async function changePolled(
  actor: Actor,
  kind: string,
  id: string,
  change: AnySettings,
  now: Date,
): Promise<SourceView> {
  requireRole(actor, "admin");
  const { source, polling } = await findPolled(kind, id);
  const stored = settingsOf(source);
  const merged = inUse(polling, { ...stored, ...change });
  // Or a new address would be a way to read a secret.
  const moved = fieldsOf(polling, "url").some((name) => merged[name] !== stored?.[name]);
  const carried = fieldsOf(polling, "secret").find((name) => !change[name] && (merged[name] || !stored));
  if (moved && carried) throw badInput(fieldError(carried, sourceError("keyAgain")));
  const settings = parseInput(polling.settings, merged);
  await requireReadable(polling, settings);
  return write(async (tx) => {
    const changed = await changeSourceSettings(tx, actor, id, settings, now);
    await readAfresh(id, now);
    return sourceView(changed, now);
  });
}

async function jobsInEvidence({ id: sourceId, syncedAt }: Source): Promise<SourceJobs> {
  const jobs = await read().job.findMany({
    where: { sourceId, archivedAt: null },
    select: { id: true, name: true, sourceSyncedAt: true },
    orderBy: { key: "asc" },
  });
  const evidence = await evidenceOfJobs(jobs.map(({ id }) => id));
  return {
    jobs: jobs.map(({ id, name, sourceSyncedAt }) => {
      const { url, warnings = [], notStarting, cannotResume } = evidence.get(id) ?? {};
      return { name, url, warnings, notStarting, cannotResume, unlisted: isLeftOut(sourceSyncedAt, syncedAt) };
    }),
  };
}

export async function readPolled(actor: Actor, kind: string, id: string, now: Date): Promise<PolledSourceView> {
  requireRole(actor, "viewer");
  const { source, polling } = await findPolled(kind, id);
  const settings = hasRole(actor, "admin") ? settingsOf(source) : null;
  const shown = polling.form.fields.filter(({ type, name }) => type !== "secret" && settings?.[name] !== undefined);
  return {
    ...sourceView(source, now),
    settings: settings && Object.fromEntries(shown.map(({ name }) => [name, String(settings[name])])),
    ...(await (polling.details ?? jobsInEvidence)(source)),
  };
}

async function syncPolled(actor: Actor, kind: string, id: string, stopping: AbortSignal): Promise<SourceView> {
  requireRole(actor, "responder");
  await pollNow((await findPolled(kind, id)).source, stopping);
  return sourceView((await findPolled(kind, id)).source, new Date());
}

/** The routes that add, read, change and sync a connector's sources, where it is polled. */
export function polledRoutes(connector: Connector, stopping: AbortSignal): Route[] {
  const { kind, title, polling } = connector;
  if (!polling) return [];
  const { add, read, change, sync } = polling.summaries ?? {
    add: `Add a source of ${title}`,
    read: `Read a source of ${title}`,
    change: `Change the settings of a source of ${title}`,
    sync: `Sync a source of ${title} now`,
  };
  const path = `/api/v1/${kind}`;
  const saving = { who: "admin", verbatim: fieldsOf(polling, "url", "secret") } as const;
  return [
    post(
      path,
      { summary: add, ...saving, body: z.strictObject({ ...polling.settings.shape, name: label(100) }), status: 201 },
      ({ actor, body, now }) => addPolled(actor, { ...connector, polling }, body as { name: string }, now),
    ),
    get(`${path}/{id}`, { summary: read, who: "viewer", params: byId }, ({ actor, params, now }) =>
      readPolled(actor, kind, params.id, now),
    ),
    patch(
      `${path}/{id}`,
      { summary: change, ...saving, params: byId, body: changeOf(polling) },
      ({ actor, params, body, now }) => changePolled(actor, kind, params.id, body, now),
    ),
    post(`${path}/{id}/sync`, { summary: sync, who: "responder", params: byId }, ({ actor, params }) =>
      syncPolled(actor, kind, params.id, stopping),
    ),
  ];
}
