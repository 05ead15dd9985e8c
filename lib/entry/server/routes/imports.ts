import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { exportRecords, recordExportQuery } from "@/lib/connectors/imports/export-records";
import { importFile } from "@/lib/connectors/imports/import-file";
import { importQuery, type ImportQuery } from "@/lib/connectors/imports/import-query";
import { listImports } from "@/lib/connectors/imports/list-imports";
import { forgetMapping, listMappings } from "@/lib/connectors/imports/remembered-mappings";
import { say } from "@/lib/connectors/imports/say";
import { templateFile } from "@/lib/connectors/imports/template";
import { sendDownload, sendImportEvents, takeUpload } from "@/lib/entry/server/file-transfers";
import { admit } from "@/lib/entry/server/identify";
import { byId, get, post, remove, type Call, type Route } from "@/lib/platform/http/route";
import type { ImportAnswer, ImportDetail, ImportEvent } from "@/lib/protocol/imports";

const IMPORT = { summary: "Import a file of records", who: "responder", upload: true, query: importQuery } as const;
const EXPORT = { summary: "Export records as CSV or JSON Lines", who: "responder", query: recordExportQuery } as const;
const templateQuery = z.object({ language: z.enum(["en", "ja"]).default("en") });

function runImport(
  { actor, query, request, response }: Call<unknown, ImportQuery>,
  bytes: Buffer,
  stopping: AbortSignal,
  send?: (event: ImportEvent) => void,
): Promise<ImportAnswer> {
  // The time is taken afresh: the file may have waited for its turn.
  return importFile(actor, bytes, query, new Date(), {
    tell(event) {
      // A preview that nobody waits for gives up its turn. A real import goes on.
      if (query.dryRun && response.destroyed) throw new Problem("unavailable", say("callerGone"));
      send?.(event);
    },
    beforeCommit() {
      if (stopping.aborted) throw new Problem("unavailable", say("stopping"));
      return admit(request, IMPORT);
    },
  });
}

export function importRoutes(stopping: AbortSignal): Route[] {
  return [
    post("/api/v1/imports", IMPORT, (call) =>
      takeUpload(call.request, (bytes) =>
        call.query.detail
          ? sendImportEvents(call.response, (send) => runImport(call, bytes, stopping, send) as Promise<ImportDetail>)
          : runImport(call, bytes, stopping),
      ),
    ),
    get(
      "/api/v1/imports",
      { summary: "List the latest imports, and how far each came", who: "responder" },
      ({ actor, now }) => listImports(actor, now),
    ),
    get(
      "/api/v1/imports/mappings",
      { summary: "List the mappings of columns and words that imports remember", who: "responder" },
      ({ actor }) => listMappings(actor),
    ),
    remove(
      "/api/v1/imports/mappings/{id}",
      { summary: "Forget a remembered mapping", who: "responder", params: byId },
      ({ actor, params, now }) => forgetMapping(actor, params.id, now),
    ),
    get(
      "/api/v1/imports/template",
      { summary: "A sheet to fill in", who: "viewer", query: templateQuery },
      ({ query, response }) =>
        sendDownload(response, { name: `runs-${query.language}`, format: "csv", body: templateFile(query.language) }),
    ),
    get("/api/v1/records/export", EXPORT, async ({ actor, query, now, request, response }) =>
      sendDownload(response, {
        name: `records-${now.toISOString().slice(0, 10)}`,
        format: query.format,
        body: await exportRecords(actor, query, now, () => admit(request, EXPORT)),
      }),
    ),
  ];
}
