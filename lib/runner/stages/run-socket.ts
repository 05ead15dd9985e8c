import { once, setMaxListeners } from "node:events";
import type { IncomingMessage } from "node:http";
import path from "node:path";
import type { Duplex } from "node:stream";
import { jobPath } from "@/lib/protocol/links";
import type { Host } from "@/lib/runner/config/host";
import { jobKey } from "@/lib/runner/config/names";
import { RunItems } from "@/lib/runner/items/run-items";
import type { ItemSender } from "@/lib/runner/reporting/item-sender";
import { loadHttp, type Exchanged } from "@/lib/runner/server/http-exchange";
import { jobNamesOf } from "@/lib/runner/state/known-job";
import type { StoredJob } from "@/lib/runner/state/period-folder";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { RunPlan, RunSocket } from "./run-plan";

const MOST_CHARACTERS = 1024 * 1024;

/** The plan with a socket, and the items that are spoken of through it. `name` tells it from the run's other sockets. */
export async function withRunSocket(
  host: Host,
  plan: RunPlan,
  sender: ItemSender,
  name: string | number,
): Promise<RunPlan> {
  const items = new RunItems(sender, {
    isResume: plan.orderId !== undefined,
    staysWithServer: plan.job.offline === "hold",
    continuedStages: plan.continuedStages ?? [],
    stages: plan.job.stages,
  });
  const socketPath = plan.scratch && path.join(plan.scratch, `${name}.sock`);
  const socket = await openRunSocket(host, plan.job, socketPath, (connection) => items.serve(connection));
  return { ...plan, socket, items };
}

/** Null, with a warning, where this host cannot make one. */
async function openRunSocket(
  host: Host,
  job: StoredJob,
  socketPath: string | null,
  serveItems: (connection: Duplex) => void,
): Promise<RunSocket | null> {
  const closed = new AbortController();
  setMaxListeners(0, closed.signal);

  async function answer(request: IncomingMessage): Promise<Exchanged> {
    const { pathname, search } = new URL(request.url ?? "", "http://runner");
    const isPost = request.method === "POST";
    const body = isPost ? await readBody(request) : undefined;

    const [, name, part] = /^\/api\/v1\/jobs\/([^/]+)(\/notepad(?:\/history)?)$/.exec(pathname) ?? [];
    const isOwn =
      !!name &&
      jobNamesOf(job)
        .map(jobKey)
        .includes(jobKey(decodeURIComponent(name)));
    if (!isOwn || (!isPost && request.method !== "GET")) {
      return problem(403, "forbidden", `Inside a run, only the notepad of "${job.name}" can be reached.`);
    }
    return host.server
      .exchange(isPost ? "POST" : "GET", `${jobPath(job.name)}${part}${search}`, { body, signal: closed.signal })
      .catch((error: unknown) => problem(503, "unavailable", causeOf(error)));
  }

  const server = loadHttp().createServer(async (request, response) => {
    const { status, text } = await answer(request).catch((error: unknown) => problem(400, "bad_input", causeOf(error)));
    response.writeHead(status, { "content-type": "application/json" }).end(text);
  });
  server.on("upgrade", (_, connection: Duplex, head: Buffer) => {
    const end = (): void => void connection.destroy();
    closed.signal.addEventListener("abort", end);
    connection.on("close", () => closed.signal.removeEventListener("abort", end)).unshift(head);
    serveItems(connection);
  });
  try {
    if (!socketPath) throw new Error("no temporary folder has free space");
    closed.signal.addEventListener("abort", () => server.close().closeAllConnections());
    await once(server.listen(socketPath), "listening");
    return {
      path: socketPath,
      close: () => closed.abort(),
    };
  } catch (error) {
    closed.abort();
    host.say(
      `Warning: this run cannot use its notepad or track its items, because no socket could be created (${causeOf(error)}).`,
    );
    return null;
  }
}

async function readBody(request: IncomingMessage): Promise<Record<string, unknown>> {
  let text = "";
  for await (const chunk of request.setEncoding("utf8")) {
    text += chunk as string;
    if (text.length > MOST_CHARACTERS) throw new Error("The request is too large.");
  }
  return Object(JSON.parse(text)) as Record<string, unknown>;
}

function problem(status: number, code: string, detail: string): Exchanged {
  return { status, text: JSON.stringify({ code, detail }) };
}
