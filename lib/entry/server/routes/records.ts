import { blankRecord, unvoidRecord, voidInput, voidRecord } from "@/lib/core/records/correct-record";
import { moveInput, moveRun } from "@/lib/core/records/move-run";
import { receiveRecords, oneOrManyRecords, recordsBody } from "@/lib/core/records/receive-records";
import { get, post, byId, type Route } from "@/lib/platform/http/route";
import { listRecords, recordsQuery } from "@/lib/views/decision/list-records";

export const recordRoutes: Route[] = [
  post(
    "/api/v1/records",
    {
      summary: "Store one record or up to 1,000",
      who: "responder",
      jobToken: true,
      outOfTurn: true,
      body: recordsBody,
      bodyShape: oneOrManyRecords,
      // storeRecords masks them.
      verbatim: ["records"],
    },
    async ({ actor, body }) => {
      const receipt = await receiveRecords(actor, body.records);
      return { ...receipt, warnings: [...body.warnings, ...receipt.warnings] };
    },
  ),
  get(
    "/api/v1/records",
    { summary: "List a period's records, newest first", who: "viewer", assistantToken: true, query: recordsQuery },
    ({ actor, query }) => listRecords(actor, query),
  ),
  post(
    "/api/v1/records/{id}/void",
    { summary: "Void a wrong record", who: "responder", params: byId, body: voidInput },
    ({ actor, params, body, now }) => voidRecord(actor, params.id, body, now),
  ),
  post(
    "/api/v1/records/{id}/unvoid",
    { summary: "Let a void record count again", who: "responder", params: byId, body: voidInput },
    ({ actor, params, body, now }) => unvoidRecord(actor, params.id, body, now),
  ),
  post(
    "/api/v1/records/{id}/blank",
    { summary: "Erase a record's free text", who: "admin", params: byId },
    ({ actor, params, now }) => blankRecord(actor, params.id, now),
  ),
  post(
    "/api/v1/runs/move",
    { summary: "Move a run whose period was inferred", who: "responder", body: moveInput },
    ({ actor, body, now }) => moveRun(actor, body, now),
  ),
];
