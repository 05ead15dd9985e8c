import { syncNow } from "@/lib/connectors/framework/poller";
import { confirmNodes, nodesInput } from "@/lib/connectors/n8n/confirm-nodes";
import { readN8n } from "@/lib/connectors/n8n/read-n8n";
import { addN8n, changeN8n, n8nChange, n8nInput } from "@/lib/connectors/n8n/save-n8n";
import { get, patch, post, byId, byJob, type Route } from "@/lib/platform/http/route";

const verbatim = ["url", "apiKey"];

export function n8nRoutes(stopping: AbortSignal): Route[] {
  return [
    post(
      "/api/v1/n8n",
      { summary: "Add an n8n as a source", who: "admin", body: n8nInput, verbatim, status: 201 },
      ({ actor, body, now }) => addN8n(actor, body, now),
    ),
    get(
      "/api/v1/n8n/{id}",
      { summary: "An n8n and its workflows", who: "viewer", params: byId },
      ({ actor, params, now }) => readN8n(actor, params.id, now),
    ),
    patch(
      "/api/v1/n8n/{id}",
      { summary: "Change an n8n's address, key or time zone", who: "admin", params: byId, body: n8nChange, verbatim },
      ({ actor, params, body, now }) => changeN8n(actor, params.id, body, now),
    ),
    post("/api/v1/n8n/{id}/sync", { summary: "Read an n8n now", who: "responder", params: byId }, ({ actor, params }) =>
      syncNow(actor, params.id, stopping),
    ),
    post(
      "/api/v1/jobs/{job}/nodes",
      { summary: "Confirm which nodes of an n8n workflow write", who: "responder", params: byJob, body: nodesInput },
      ({ actor, params, body, now }) => confirmNodes(actor, params.job, body, now),
    ),
  ];
}
