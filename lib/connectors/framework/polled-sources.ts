import { Problem, badInput, fieldError, parseInput } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { verbatim } from "@/lib/base/invalid";
import { statementOf } from "@/lib/base/statement";
import { SourceFault, connectorOf, type AnySettings, type Connector } from "@/lib/core/sources/connector";
import { sourceView } from "@/lib/core/sources/read-sources";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { hasRole, requireRole } from "@/lib/platform/access/actor";
import { read, write } from "@/lib/platform/database/database";
import type { Source } from "@/lib/platform/database/driver";
import { byId, get, patch, post, type Route } from "@/lib/platform/http/route";
import type { Actor } from "@/lib/protocol/access";
import type { PolledSourceView, ConnectionField, SourceView } from "@/lib/protocol/sources";
import { changeSourceSettings, findOrAddSource, settingsOf } from "./manage-sources";
import { pollNow, readAgainBy } from "./poller";

type Polling = NonNullable<Connector["polling"]>;

const fieldsOf = ({ form }: Polling, ...types: ConnectionField["type"][]): string[] =>
  form.fields.filter(({ type }) => types.includes(type)).map(({ name }) => name);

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
  { name, ...settings }: { name: string },
  now: Date,
): Promise<SourceView> {
  requireRole(actor, "admin");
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
  // Or a new address would be a way to read a secret.
  const moved = fieldsOf(polling, "url").some((name) => change[name] && change[name] !== stored?.[name]);
  const carried = fieldsOf(polling, "secret").find((name) => !change[name]);
  if (moved && carried) throw badInput(fieldError(carried, sourceError("keyAgain")));
  const settings = parseInput(polling.settings, { ...stored, ...change });
  await requireReadable(polling, settings);
  return write(async (tx) => {
    const changed = await changeSourceSettings(tx, actor, id, settings, now);
    await readAgainBy(id, now);
    return sourceView(changed, now);
  });
}

export async function readPolled(actor: Actor, kind: string, id: string, now: Date): Promise<PolledSourceView> {
  requireRole(actor, "viewer");
  const { source, polling } = await findPolled(kind, id);
  const settings = hasRole(actor, "admin") ? settingsOf(source) : null;
  const shown = polling.form.fields.filter(({ type }) => type !== "secret");
  return {
    ...sourceView(source, now),
    settings: settings && Object.fromEntries(shown.map(({ name }) => [name, String(settings[name])])),
    ...(await polling.details?.(source)),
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
      { summary: add, ...saving, body: polling.settings.extend({ name: label(100) }), status: 201 },
      ({ actor, body, now }) => addPolled(actor, { ...connector, polling }, body as { name: string }, now),
    ),
    get(`${path}/{id}`, { summary: read, who: "viewer", params: byId }, ({ actor, params, now }) =>
      readPolled(actor, kind, params.id, now),
    ),
    patch(
      `${path}/{id}`,
      { summary: change, ...saving, params: byId, body: polling.settings.partial() },
      ({ actor, params, body, now }) => changePolled(actor, kind, params.id, body, now),
    ),
    post(`${path}/{id}/sync`, { summary: sync, who: "responder", params: byId }, ({ actor, params }) =>
      syncPolled(actor, kind, params.id, stopping),
    ),
  ];
}
