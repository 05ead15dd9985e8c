import { z } from "zod";
import { maskFields } from "@/lib/base/mask-secrets";
import type { Statement } from "@/lib/base/statement";
import { stopEarly } from "@/lib/base/stop-early";
import { SourceFault } from "@/lib/core/sources/connector";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { getOnce, postOnce, type Delivery } from "@/lib/platform/outgoing/post-once";
import type { N8nSettings } from "./inputs";
import { executionReply, headerReply, workflowReply, type Execution, type Header, type Workflow } from "./replies";

export interface Access extends N8nSettings {
  /** Ends a reading when the server stops. */
  signal?: AbortSignal;
}

class Unreadable extends SourceFault {}

const READ_SECONDS = 30;
const RETRY_SECONDS = 15;
const REPLY_BYTES = 32 * 1024 * 1024;
const EXECUTIONS_PER_PAGE = 250;
/** A workflow comes with all of its nodes, twice. */
const WORKFLOWS_PER_PAGE = 50;

type Query = Record<string, string | number>;

function address({ url }: Access, path: string, query: Query = {}): string {
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  return `${url}/api/v1/${path}${search.size > 0 ? `?${search}` : ""}`;
}

const headersOf = ({ apiKey }: Access): Record<string, string> => ({
  "x-n8n-api-key": apiKey,
  accept: "application/json",
});

export function refusal(status: number): Statement {
  if (status === 401) return sourceError("n8nKeyRefused");
  if (status === 403) return sourceError("n8nScopeMissing");
  if (status >= 300 && status < 400) return sourceError("n8nRedirects", { status });
  return sourceError("n8nStatus", { status });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Unreadable(sourceError("n8nNotJson"));
  }
}

/** Null where n8n has no such thing. */
async function get<Reply>(access: Access, path: string, query: Query, schema: z.ZodType<Reply>): Promise<Reply | null> {
  access.signal?.throwIfAborted();
  const reply = await getOnce({
    url: address(access, path, query),
    headers: headersOf(access),
    timeoutSeconds: READ_SECONDS,
    replyBytes: REPLY_BYTES,
  });
  if (reply.outcome !== "answered")
    throw new SourceFault(sourceError("n8nUnreachable", { cause: reply.statement ?? reply.cause }));
  if (reply.status === 404) return null;
  if (reply.status !== 200) throw new SourceFault(refusal(reply.status));
  const parsed = stopEarly(schema).safeParse(parseJson(reply.body));
  if (parsed.success) return maskFields(parsed.data, ["nextCursor", "parameters"]);
  throw new Unreadable(sourceError("n8nNotUnderstood", { path, place: parsed.error.issues[0]?.path.join(".") ?? "" }));
}

async function list<Item>(
  access: Access,
  path: string,
  query: Query,
  item: z.ZodType<Item>,
  isEnough: (last: Item) => boolean = () => false,
): Promise<Item[]> {
  const schema = z.object({ data: z.array(item), nextCursor: z.string().nullish() });
  const [items, cursors] = [[] as Item[], new Set<string>()];
  for (let next = query; ;) {
    const page = await get(access, path, next, schema);
    if (!page) throw new SourceFault(sourceError("n8nNoApi"));
    items.push(...page.data);
    const last = page.data.at(-1);
    if (!page.nextCursor || (last && isEnough(last))) return items;
    if (cursors.has(page.nextCursor)) throw new SourceFault(sourceError("n8nSamePage"));
    cursors.add(page.nextCursor);
    // A cursor holds the place alone, so the filters go with every page.
    next = { ...query, cursor: page.nextCursor };
  }
}

export async function listWorkflows(access: Access): Promise<Workflow[]> {
  const query = { limit: WORKFLOWS_PER_PAGE, excludePinnedData: "true" };
  const workflows = await list(access, "workflows", query, workflowReply);
  // A key with no rights gets an empty 200, here and for executions, which would read as "nothing ran".
  if (workflows.length === 0) throw new SourceFault(sourceError("n8nNoWorkflow"));
  return workflows;
}

/** All that run now, and whole pages of the others, back to the ID `downTo` at least. */
export async function listExecutions(access: Access, downTo: number): Promise<Header[]> {
  const query = { limit: EXECUTIONS_PER_PAGE };
  // The plain list leaves out what is running.
  const running = await list(access, "executions", { ...query, status: "running" }, headerReply);
  return [...running, ...(await list(access, "executions", query, headerReply, (last) => last.id <= downTo))];
}

export async function checkAccess(settings: N8nSettings): Promise<void> {
  await listWorkflows(settings);
  await listExecutions(settings, Infinity);
}

export function readHeader(access: Access, id: number): Promise<Header | null> {
  return get(access, `executions/${id}`, {}, headerReply);
}

/** One whose data is too large or too odd to read comes without it, so that it cannot hold up the rest. */
export function readExecution(access: Access, id: number): Promise<Execution | null> {
  return get(access, `executions/${id}`, { includeData: "true" }, executionReply).catch((error: unknown) => {
    if (error instanceof Unreadable) return readHeader(access, id);
    throw error;
  });
}

/** n8n answers when the new execution has ended. Its reply holds business data, and is not read. */
export function postRetry(access: Access, id: number): Promise<Delivery> {
  return postOnce({
    url: address(access, `executions/${id}/retry`),
    headers: { ...headersOf(access), "content-type": "application/json" },
    // With true it would run the draft, which nobody has published or confirmed.
    body: JSON.stringify({ loadWorkflow: false }),
    timeoutSeconds: access.timeoutSeconds ?? RETRY_SECONDS,
  });
}
