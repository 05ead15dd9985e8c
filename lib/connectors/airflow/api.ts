import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { stopEarly } from "@/lib/base/stop-early";
import { SourceFault } from "@/lib/core/sources/connector";
import { getOnce, postOnce, type Delivery, type Reply } from "@/lib/platform/outgoing/post-once";
import { tokenReply, type RunKey } from "./replies";
import { say } from "./say";
import type { AirflowSettings } from "./settings";

export interface Access extends AirflowSettings {
  /** Ends a reading when the server stops. */
  signal?: AbortSignal;
}

/** Airflow answered, but not with what was asked for. Its other DAGs may still be readable. */
export class Unreadable extends SourceFault {}

const READ_SECONDS = 30;
const RESUME_SECONDS = 30;
const REPLY_BYTES = 32 * 1024 * 1024;
/** The most that Airflow gives by default. It may give fewer. */
const PER_PAGE = 100;
const LIST_TRIES = 3;

type Query = Record<string, string | number | string[]>;

export const AUDIT_LOG = "eventLogs";
export const dagPath = (dagId: string): string => `dags/${encodeURIComponent(dagId)}`;
export const runPath = ({ dag_id, dag_run_id }: RunKey): string =>
  `${dagPath(dag_id)}/dagRuns/${encodeURIComponent(dag_run_id)}`;

function addressOf({ url }: Access, path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value].flat().map((each) => [name, String(each)]));
  return `${url}/api/v2/${path}${pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : ""}`;
}

function answerOf(delivery: Delivery): Reply {
  if (delivery.outcome === "answered") return delivery;
  throw new SourceFault(say("unreachable", { cause: delivery.statement ?? delivery.cause }));
}

/** Airflow has no rate limit of its own, but its sign-in and a proxy before it can have one. */
function retryTime({ headers: { "retry-after": after = "" } }: Reply): Date | undefined {
  const time = /^\d+$/.test(after) ? Date.now() + Number(after) * 1000 : Date.parse(after);
  return Number.isNaN(time) ? undefined : new Date(time);
}

/** An expired token gets 401. A forged one gets 403, as does a missing permission. */
const isTokenRefused = ({ status, body }: Reply): boolean => status === 401 || (status === 403 && body.includes("JWT"));

export function faultOf(reply: Reply, path: string): SourceFault {
  const { status } = reply;
  if (isTokenRefused(reply)) return new SourceFault(say("tokenRefused"));
  if (status === 403) return new Unreadable(path === AUDIT_LOG ? say("noAuditLog") : say("forbidden", { path }));
  if (status >= 300 && status < 400) return new SourceFault(say("redirects", { status }));
  const notBefore = retryTime(reply);
  const isOutage = notBefore || status === 429 || status > 500;
  return new (isOutage ? SourceFault : Unreadable)(say("status", { status, path }), notBefore);
}

export function parseReply<Value>({ body }: Reply, path: string, schema: z.ZodType<Value>): Value {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new Unreadable(say(Buffer.byteLength(body) >= REPLY_BYTES ? "tooLarge" : "notJson", { path }));
  }
  const parsed = stopEarly(schema).safeParse(json);
  if (parsed.success) return parsed.data;
  throw new Unreadable(say("notUnderstood", { path, place: parsed.error.issues[0]?.path.join(".") || "-" }));
}

const JSON_HEADERS = { accept: "application/json", "content-type": "application/json" };

async function signIn({ url, username, password }: Access): Promise<string> {
  const path = "auth/token";
  const body = JSON.stringify({ username, password });
  const limits = { timeoutSeconds: READ_SECONDS, replyBytes: REPLY_BYTES };
  const reply = answerOf(await postOnce({ url: `${url}/${path}`, headers: JSON_HEADERS, body, ...limits }));
  if ([400, 401, 403].includes(reply.status)) throw new SourceFault(say("passwordRefused"));
  if ([404, 405].includes(reply.status)) throw new SourceFault(say("noApi"));
  if (reply.status >= 300) throw faultOf(reply, path);
  return parseReply(reply, path, tokenReply).access_token;
}

/** Only saves sign-ins. A token is a secret, so it is not kept in the cursor. */
const tokens = new Map<string, string>();

/** Airflow checks the token before it does anything, so a call that it refuses for that can be made with a new one. */
async function withToken(
  access: Access,
  call: (headers: Record<string, string>) => Promise<Delivery>,
): Promise<Delivery> {
  access.signal?.throwIfAborted();
  const using = (token = ""): Promise<Delivery> => call({ ...JSON_HEADERS, authorization: `Bearer ${token}` });
  if (access.signIn === "token") return using(access.token);
  const key = digest(JSON.stringify([access.url, access.username, access.password]));
  const delivery = tokens.has(key) && (await using(tokens.get(key)));
  if (delivery && !(delivery.outcome === "answered" && isTokenRefused(delivery))) return delivery;
  tokens.delete(key);
  const token = await signIn(access);
  tokens.set(key, token);
  return using(token);
}

export async function get(access: Access, path: string, query?: Query): Promise<Reply> {
  const url = addressOf(access, path, query);
  const limits = { timeoutSeconds: READ_SECONDS, replyBytes: REPLY_BYTES };
  return answerOf(await withToken(access, (headers) => getOnce({ url, headers, ...limits })));
}

/** A proxy says 404 too, as while Airflow is being deployed. Only Airflow's own says what was not found. */
const isNotFound = ({ status, body }: Reply): boolean => status === 404 && /"detail".* not found/.test(body);

/** Null where Airflow has no such thing. */
export async function find<Value>(
  access: Access,
  path: string,
  schema: z.ZodType<Value>,
  query?: Query,
): Promise<Value | null> {
  const reply = await get(access, path, query);
  if (isNotFound(reply)) return null;
  if (reply.status !== 200) throw faultOf(reply, path);
  return parseReply(reply, path, schema);
}

export async function read<Value>(
  access: Access,
  path: string,
  schema: z.ZodType<Value>,
  query?: Query,
): Promise<Value> {
  const value = await find(access, path, schema, query);
  if (value === null) throw new Unreadable(say("status", { status: 404, path }));
  return value;
}

/** A list stands under its own name in the reply. */
export function pageOf<Item>(field: string, item: z.ZodType<Item>): z.ZodType<{ items: Item[]; total: number }> {
  return z
    .object({ total_entries: z.int(), [field]: z.array(item) })
    .transform((page) => ({ items: page[field] as Item[], total: page.total_entries as number }));
}

interface List<Item> {
  path: string;
  field: string;
  item: z.ZodType<Item>;
  query?: Query;
}

async function readPages<Item>(access: Access, list: List<Item>): Promise<{ items: Item[]; total: number }> {
  const [items, schema] = [[] as Item[], pageOf(list.field, list.item)];
  for (;;) {
    const page = await read(access, list.path, schema, { ...list.query, limit: PER_PAGE, offset: items.length });
    items.push(...page.items);
    if (items.length >= page.total) return { items, total: page.total };
    if (page.items.length === 0) throw new Unreadable(say("cutShort", { path: list.path }));
  }
}

/** Pages are counted by offset, so an item that moves meanwhile can come twice and hide another. */
export async function readList<Item>(access: Access, list: List<Item>, keyOf: (item: Item) => string): Promise<Item[]> {
  for (let tries = 0; tries < LIST_TRIES; tries++) {
    const { items, total } = await readPages(access, list);
    const distinct = new Map(items.map((item) => [keyOf(item), item]));
    if (distinct.size >= total) return [...distinct.values()];
  }
  throw new Unreadable(say("cutShort", { path: list.path }));
}

/** What has changed since that time. An item that moves meanwhile has changed again, and is in the next reading. */
export async function readChanges<Item>(access: Access, list: List<Item>, since: number): Promise<Item[]> {
  const query = { updated_at_gte: new Date(since).toISOString(), order_by: "id" };
  return (await readPages(access, { ...list, query })).items;
}

export function post(access: Access, path: string, body: object): Promise<Delivery> {
  const [url, timeoutSeconds] = [addressOf(access, path), access.timeoutSeconds ?? RESUME_SECONDS];
  return withToken(access, (headers) =>
    postOnce({ url, headers, body: JSON.stringify(body), timeoutSeconds, replyBytes: REPLY_BYTES }),
  );
}

/** For a POST that changes nothing. */
export async function ask<Value>(access: Access, path: string, body: object, schema: z.ZodType<Value>): Promise<Value> {
  const reply = answerOf(await post(access, path, body));
  if (reply.status !== 200) throw faultOf(reply, path);
  return parseReply(reply, path, schema);
}
