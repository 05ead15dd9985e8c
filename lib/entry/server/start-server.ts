import { once, setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { log } from "@/lib/base/log";
import { publicUrl } from "@/lib/base/public-url";
import { startPoller } from "@/lib/connectors/framework/poller";
import { connectorSenders } from "@/lib/connectors/framework/send-resume";
import { startOrderSender } from "@/lib/core/orders/send-orders";
import { finishRestore } from "@/lib/features/backup/finish-restore";
import { startAddingUp } from "@/lib/features/figures/add-up-weeks";
import { startDeadMansSwitch } from "@/lib/features/health/dead-mans-switch";
import { startBacklogs } from "@/lib/features/jobs/backlog";
import { startSender } from "@/lib/features/outbox/start-sender";
import { startRetention } from "@/lib/features/retention/retention";
import { storeSummary } from "@/lib/features/summary/store-summary";
import { startWatcher } from "@/lib/features/watcher/start-watcher";
import { createSessions } from "@/lib/platform/access/create-sessions";
import { issueSetupLink } from "@/lib/platform/access/invitations";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { setSessions } from "@/lib/platform/access/sessions";
import { joinServers } from "@/lib/platform/cluster/join-servers";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { builtInExample } from "./built-in-example";
import { localUrl, prepareDataDir, type Config } from "./config";
import { apiHandler } from "./handle-api";
import { limits } from "./limits";
import { OutageAwareResponse, isForPages, pageHandler, type PagesMode } from "./pages";
import { routeTable } from "./routes/table";
import { closedDoor } from "./while-starting";
import { wireLayers } from "./wire-layers";

export interface RunningServer {
  url: string;
  /** Set while there is no admin. */
  setupLink: string | null;
  stop(): Promise<void>;
}

const IN_FLIGHT_MS = 10_000;
/** Longer than a proxy's usual minute, so that it never sends a request down a connection that we are closing. */
const KEEP_ALIVE_MS = 75_000;

async function listen(server: Server, { port, host }: Config): Promise<string> {
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? new Error(`Port ${port} is in use. Set PORT to another.`) : error;
  });
  return localUrl({ host, port: (server.address() as AddressInfo).port });
}

async function closeGently(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const impatience = setTimeout(() => server.closeAllConnections(), IN_FLIGHT_MS);
  await closed;
  clearInterval(sweep);
  clearTimeout(impatience);
}

/** The one entry, in development and tests too: it serves the API, runs the watcher, and hands the rest to Next. */
export async function startServer(config: Config, pages: PagesMode): Promise<RunningServer> {
  const secret = prepareDataDir(config.dataDir);
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  // It listens first, because with PORT=0 only that tells its address.
  const door = closedDoor();
  const timeouts = {
    keepAliveTimeout: KEEP_ALIVE_MS,
    headersTimeout: limits().stallMs,
    connectionsCheckingInterval: 1000,
  };
  const server = createServer({ ...timeouts, ServerResponse: OutageAwareResponse }, (request, response) => {
    door.handle(request, response).catch((error: unknown) => {
      log.error(error, "A page failed.");
      response.destroy();
    });
  });
  const local = await listen(server, config);
  const url = config.publicUrl ?? local;

  publicUrl.value = url;
  wireLayers();
  await openDatabase(config, door.noteMigration);
  setSessions(createSessions({ secret, url }));
  setSealingSecret(secret);
  const servers = await joinServers(config.databaseUrl);
  await finishRestore(new Date());
  // Before the watcher, whose catching up would slow it down.
  const page = await pageHandler(pages, server);
  const background = [
    await startWatcher(),
    startOrderSender(connectorSenders()),
    startPoller(),
    startSender(storeSummary),
    startRetention(),
    startAddingUp(),
    startBacklogs(),
    startDeadMansSwitch(config.deadMansSwitch),
  ];
  const example = builtInExample(local, config.dataDir);
  const api = apiHandler(routeTable({ stopping: stopping.signal, example }), config.publicUrl);
  const setupLink = await issueSetupLink(url, await servers.othersRun(), new Date());

  door.open((request, response) => {
    response.setHeader("x-content-type-options", "nosniff");
    if (!isForPages(request)) return api(request, response);
    // No other site may frame the button, and a link's token must not leave in a Referer.
    response.setHeader("x-frame-options", "DENY").setHeader("referrer-policy", "same-origin");
    return page(request, response);
  });
  await example.carryOn();

  async function stop(): Promise<void> {
    await example.stop();
    stopping.abort();
    await Promise.all([closeGently(server), ...background.map((stopPart) => stopPart())]);
    await servers.stop();
    await closeDatabase();
  }
  return { url: local, setupLink, stop };
}
