import { sendDownload } from "@/lib/entry/server/file-transfers";
import { admit } from "@/lib/entry/server/identify";
import { get, type Route } from "@/lib/platform/http/route";
import { exportAudit, exportQuery } from "@/lib/views/audit/export-audit";
import { auditQuery, listAudit } from "@/lib/views/audit/list-audit";

const EXPORT = { summary: "Export audit entries as CSV or JSON Lines", who: "lead", query: exportQuery } as const;

export const auditRoutes: Route[] = [
  get(
    "/api/v1/audit",
    { summary: "Search audit entries, newest first", who: "lead", query: auditQuery },
    ({ actor, query }) => listAudit(actor, query),
  ),
  get("/api/v1/audit/export", EXPORT, async ({ actor, query, now, request, response }) =>
    sendDownload(response, {
      name: `audit-${now.toISOString().slice(0, 10)}`,
      format: query.format,
      body: await exportAudit(actor, query, now, () => admit(request, EXPORT)),
    }),
  ),
];
