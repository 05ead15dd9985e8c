import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Problem } from "@/lib/base/errors";
import { periodKey } from "@/lib/base/fields";
import { hostId } from "@/lib/base/host-id";
import { packageRoot } from "@/lib/base/package-root";
import { listSettledRuns } from "@/lib/core/leases/settled-runs";
import { renewLease, renewalInput, takeLease } from "@/lib/core/leases/take-lease";
import { historyQuery, listNotepad, listNotepadHistory, notepadQuery } from "@/lib/core/notepad/read-notepad";
import { notepadInput, setNotepadKey } from "@/lib/core/notepad/write-notepad";
import { readOutput } from "@/lib/core/probes/fetched-output";
import { probeRequestInput, requestProbes } from "@/lib/core/probes/probe-requests";
import { findingsInput, reportFindings } from "@/lib/core/probes/report-findings";
import { drillInput, listDrills, reportDrill } from "@/lib/features/drills/drills";
import { requestError } from "@/lib/i18n/en/request-errors";
import { get, post, FOR_HOSTS, byJob, type Call, type Route } from "@/lib/platform/http/route";
import { leaseInput } from "@/lib/protocol/leases";
import { settledRunsInput } from "@/lib/protocol/settled-runs";
import packageJson from "@/package.json";

/** The notepad masks and seals its entries itself. */
const NOTEPAD = { ...FOR_HOSTS, params: byJob, verbatim: ["key", "prefix", "value", "expect"] } as const;

async function sendFile({ response }: Call, path: string, type: string): Promise<void> {
  const content = await readFile(join(packageRoot(), path)).catch(() => {
    throw new Problem("not_found", requestError("notBuilt", { path }));
  });
  response
    .writeHead(200, { "content-type": type, "content-length": content.length, "cache-control": "no-cache" })
    .end(content);
}

export const hostRoutes: Route[] = [
  get("/api/v1/resumegate.mjs", { summary: "The runner, as one file that needs only Node", who: "public" }, (call) =>
    sendFile(call, "dist/resumegate.mjs", "text/javascript; charset=utf-8"),
  ),
  get("/api/v1/resumegate.py", { summary: "The iterator for Python, as one file", who: "public" }, (call) =>
    sendFile(call, "dist/resumegate.py", "text/x-python; charset=utf-8"),
  ),
  get("/api/v1/resumegate.sh", { summary: "The script for a host with sh and curl", who: "public" }, (call) =>
    sendFile(call, "public/resumegate.sh", "text/plain; charset=utf-8"),
  ),
  get("/api/v1/resumegate.ps1", { summary: "The script for a host with PowerShell", who: "public" }, (call) =>
    sendFile(call, "public/resumegate.ps1", "text/plain; charset=utf-8"),
  ),
  get("/api/v1/resumegate.schema.json", { summary: "The JSON Schema of resumegate.yaml", who: "public" }, (call) =>
    sendFile(call, "public/resumegate.schema.json", "application/json"),
  ),
  get(
    "/api/v1/server",
    { summary: "The server's clock, version and host", who: "viewer", jobToken: true },
    ({ now }) => ({ now, version: packageJson.version, hostId: hostId() }),
  ),

  post(
    "/api/v1/leases",
    { summary: "Ask to run a period", ...FOR_HOSTS, body: leaseInput, verbatim: ["claim"] },
    ({ actor, body, now }) => takeLease(actor, body, now),
  ),
  post(
    "/api/v1/leases/renew",
    {
      summary: "Store a record, and ask whether its run may go on",
      ...FOR_HOSTS,
      body: renewalInput,
      verbatim: ["log", "reason"],
    },
    ({ actor, body, now }) => renewLease(actor, body, now),
  ),
  post(
    "/api/v1/leases/settled",
    {
      summary: "Ask which of a host's runs are in periods that are done or closed",
      ...FOR_HOSTS,
      body: settledRunsInput,
    },
    ({ actor, body }) => listSettledRuns(actor, body),
  ),

  post(
    "/api/v1/probes",
    { summary: "Report what a host found", ...FOR_HOSTS, body: findingsInput, status: 201 },
    ({ actor, body, now }) => reportFindings(actor, body, now),
  ),
  post(
    "/api/v1/probe-requests",
    {
      summary: "Ask the agents to inspect a stop again, or for its output",
      who: "responder",
      body: probeRequestInput,
      status: 201,
    },
    ({ actor, body, now }) => requestProbes(actor, body, now),
  ),
  get(
    "/api/v1/output",
    { summary: "The output that was fetched from a stop's host", who: "responder", query: periodKey },
    ({ actor, query, now }) => readOutput(actor, query, now),
  ),

  get(
    "/api/v1/jobs/{job}/notepad",
    { summary: "List the notepad's keys", ...NOTEPAD, query: notepadQuery },
    ({ actor, params, query }) => listNotepad(actor, params.job, query),
  ),
  post(
    "/api/v1/jobs/{job}/notepad",
    { summary: "Set or delete a key", ...NOTEPAD, body: notepadInput },
    ({ actor, params, body, now }) => setNotepadKey(actor, params.job, body, now),
  ),
  get(
    "/api/v1/jobs/{job}/notepad/history",
    { summary: "List the notepad's changes, newest first", ...NOTEPAD, query: historyQuery },
    ({ actor, params, query }) => listNotepadHistory(actor, params.job, query),
  ),

  get(
    "/api/v1/jobs/{job}/drills",
    { summary: "List the latest drills", who: "viewer", jobToken: true, params: byJob },
    ({ actor, params }) => listDrills(actor, params.job),
  ),
  post(
    "/api/v1/jobs/{job}/drills",
    { summary: "Report a drill", ...FOR_HOSTS, params: byJob, body: drillInput, status: 201 },
    ({ actor, params, body, now }) => reportDrill(actor, params.job, body, now),
  ),
];
