import { onFirstUse } from "@/lib/connectors/framework/on-first-use";
import type { Connector } from "@/lib/core/sources/connector";
import { byJob, post } from "@/lib/platform/http/route";
import type { Cursor } from "./find-executions";
import { n8nSettings, nodesInput, type N8nSettings } from "./inputs";
import { FORM, RESUME_WORDS } from "./words";

const confirmNodes = onFirstUse(() => import("./confirm-nodes"), "confirmNodes");

export const n8n: Connector<N8nSettings, Cursor> = {
  kind: "n8n",
  title: "n8n",
  polling: {
    settings: n8nSettings,
    form: FORM,
    check: onFirstUse(() => import("./api"), "checkAccess"),
    poll: onFirstUse(() => import("./poll"), "poll"),
    details: onFirstUse(() => import("./details"), "details"),
    summaries: {
      add: "Add an n8n as a source",
      read: "An n8n and its workflows",
      change: "Change an n8n's address, key or time zone",
      sync: "Read an n8n now",
    },
  },
  resume: {
    scope: "failed_stage",
    words: RESUME_WORDS,
    offers: onFirstUse(() => import("./retry"), "offerRetries"),
    prepare: onFirstUse(() => import("./retry"), "prepareRetry"),
  },
  routes: [
    post(
      "/api/v1/jobs/{job}/nodes",
      { summary: "Confirm which nodes of an n8n workflow write", who: "responder", params: byJob, body: nodesInput },
      ({ actor, params, body, now }) => confirmNodes(actor, params.job, body, now),
    ),
  ],
  timeColumns: [["N8nWorkflow", "watchedFrom"]],
  jobTables: ["N8nWorkflow", "N8nExecution"],
};
