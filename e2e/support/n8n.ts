import { once } from "node:events";
import { type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { runFork, type ForkPlay } from "./n8n-forks";

// A stand-in for n8n's public API, which behaves as n8n 2.8 does.

export const API_KEY = "test-key-for-n8n";
/** What the nodes pass along. It must never be stored. */
export const BUSINESS_DATA = "customer-4711";

export const node = (name: string, type = "httpRequest", more: object = {}) => ({
  name,
  type: `n8n-nodes-base.${type}`,
  parameters: {},
  ...more,
});
export const to = (...names: string[]) => names.map((name) => ({ node: name, type: "main", index: 0 }));

export function lineOf(...nodes: { name: string; type: string }[]) {
  const links = nodes.slice(1).map((next, at) => [nodes[at]!.name, { main: [to(next.name)] }]);
  return { nodes: nodes as any[], connections: Object.fromEntries(links) as Record<string, any> };
}

export const report = (trigger = node("Start", "webhook")) =>
  lineOf(trigger, node("Fetch"), node("Save"), node("Notify"));

/** From each node, for each of its outputs, the nodes that follow. "Merge:1" is that node's second input. */
export function forkOf(wires: Record<string, string[][]>) {
  const wire = (target: string) => ({
    node: target.split(":")[0]!,
    type: "main",
    index: Number(target.split(":")[1] ?? 0),
  });
  const names = new Set([
    "Start",
    ...Object.values(wires)
      .flat(2)
      .map((target) => wire(target).node),
  ]);
  const types: Record<string, string> = { Start: "webhook", If: "if", Merge: "merge", Filter: "filter" };
  const links = Object.entries(wires).map(([name, outputs]) => [name, { main: outputs.map((each) => each.map(wire)) }]);
  return {
    nodes: [...names].map((name) => node(name, types[name])),
    connections: Object.fromEntries(links),
    settings: { executionOrder: "v1" },
  };
}

export interface Play extends ForkPlay {
  /** The node at which it fails, gives no items, or passes an error on. */
  fails?: string;
  empty?: string;
  passes?: string;
  status?: string;
  mode?: string;
  at?: number;
  retryOf?: number;
}

function dataOf(nodes: any[], { fails, empty, passes }: Play, startTime: number) {
  const last = nodes.findIndex(({ name }) => name === (fails ?? empty));
  const ran = last < 0 ? nodes : nodes.slice(0, last + 1);
  const error = { message: "Service unavailable", description: BUSINESS_DATA };
  const runOf = ({ name }: any, at: number) => {
    const json = name === passes ? { error: { message: BUSINESS_DATA } } : { customer: BUSINESS_DATA };
    const result = name === fails ? { error } : { data: { main: [name === empty ? [] : [{ json }]] } };
    const executionStatus = name === fails ? "error" : "success";
    return [name, [{ startTime: startTime + at, executionTime: 1, executionStatus, ...result }]];
  };
  const runData = Object.fromEntries(ran.map(runOf));
  return { resultData: { runData, lastNodeExecuted: ran.at(-1).name, error: fails && error } };
}

const ACTIVE = ["new", "running", "waiting"];

export async function startN8n() {
  const workflows = new Map<string, any>();
  const executions = new Map<number, any>();
  let lastId = 0;

  function end(id: number, play: Play = {}) {
    const execution = executions.get(id);
    const { status = play.fails ? "error" : "success", at = Date.now() } = play;
    const { workflowData, retryOf } = execution;
    const data = workflowData.settings
      ? runFork(workflowData, play, at, executions.get(retryOf)?.data, (name) => n8n.finished.push(name))
      : dataOf(workflowData.nodes, play, at);
    // The end of a wait moves the start.
    if (execution.status === "waiting") execution.startedAt = new Date(at);
    Object.assign(execution, { status, data, stoppedAt: new Date(at + 5) });
  }

  function execute(workflowId: string, play: Play = {}): number {
    const [id, startedAt] = [++lastId, new Date(play.at ?? Date.now())];
    const { mode = play.retryOf ? "retry" : "trigger", retryOf = null, status } = play;
    const workflowData = retryOf ? executions.get(retryOf).workflowData : workflows.get(workflowId).activeVersion;
    executions.set(id, { workflowId, mode, retryOf, status, startedAt, createdAt: startedAt, workflowData });
    if (!ACTIVE.includes(status ?? "")) end(id, play);
    return id;
  }

  const n8n = {
    workflows,
    executions,
    execute,
    end,
    requests: [] as string[],
    /** The IDs for which a retry was asked. */
    retries: [] as number[],
    /** In workflows that fork, each node that has finished. */
    finished: [] as string[],
    /** Workflows that the key does not see. */
    hidden: new Set<string>(),
    pageSize: 250,
    /** In place of any answer. */
    trouble: null as null | ((response: ServerResponse) => void),
    onRetry: (id: number, response: ServerResponse): unknown => (end(id), response.end("{}")),
    publish(id: string, graph: object = report(), more: object = {}) {
      const at = new Date(Date.now() - (workflows.has(id) ? 0 : 30 * 86_400_000));
      const draft = lineOf(node("Start", "webhook"), node("Unpublished"));
      const activeVersion = { ...graph, createdAt: at };
      const { settings } = graph as { settings?: object };
      workflows.set(id, { id, name: id, active: true, updatedAt: at, settings, ...draft, activeVersion, ...more });
      return id;
    },
  };

  function header(id: number) {
    const { workflowId, mode, retryOf, status, startedAt, stoppedAt = null } = executions.get(id);
    // Numbers and strings in turn.
    const form = id % 2 ? String : Number;
    return { id: form(id), workflowId, mode, retryOf: retryOf && form(retryOf), status, startedAt, stoppedAt };
  }

  function page<Item>(items: Item[], query: URLSearchParams, keyOf: (item: Item) => unknown) {
    const after = items.findIndex((item) => String(keyOf(item)) === query.get("cursor")) + 1;
    const data = items.slice(after, after + Math.min(Number(query.get("limit")), n8n.pageSize));
    return { data, nextCursor: data.at(-1) === items.at(-1) ? null : String(keyOf(data.at(-1)!)) };
  }

  const server = createServer((request, response) => {
    const { pathname, searchParams: query } = new URL(request.url!, "http://n8n");
    const answer = (body: object, status = 200) => void response.writeHead(status).end(JSON.stringify(body));
    const isSeen = (id: number) => executions.has(id) && !n8n.hidden.has(executions.get(id).workflowId);
    n8n.requests.push(pathname);
    if (n8n.trouble) return n8n.trouble(response);
    if (request.headers["x-n8n-api-key"] !== API_KEY) return answer({ message: "unauthorized" }, 401);
    if (pathname === "/api/v1/workflows") {
      const seen = [...workflows.values()].filter(({ id }) => !n8n.hidden.has(id));
      return answer(page(seen, query, ({ id }) => id));
    }
    if (pathname === "/api/v1/executions") {
      // One that waits or is queued is in no list.
      const isListed = ({ status }: any) =>
        query.get("status") === "running" ? status === "running" : !ACTIVE.includes(status);
      const listed = [...executions.keys()].filter(isSeen).reverse().map(header).filter(isListed);
      return answer(page(listed, query, ({ id }) => id));
    }
    const [, digits, retry] = /^\/api\/v1\/executions\/(\d+)(\/retry)?$/.exec(pathname) ?? [];
    const id = Number(digits);
    if (retry) n8n.retries.push(id);
    if (!isSeen(id)) return answer({ message: "Not Found" }, 404);
    const { workflowId, createdAt, data, workflowData, dataTooLargeToDisplay } = executions.get(id);
    if (retry) return void n8n.onRetry(execute(workflowId, { retryOf: id, status: "running" }), response);
    answer({
      ...header(id),
      createdAt,
      ...(query.get("includeData") === "true" && { data, workflowData, dataTooLargeToDisplay }),
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(n8n, { url, stop: async () => server.close().closeAllConnections() });
}
