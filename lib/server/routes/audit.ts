import { exportAudit, exportQuery } from "@/lib/audit/export-audit";
import { auditQuery, listAudit } from "@/lib/audit/list-audit";
import { sendDownload } from "@/lib/server/download";
import { admit } from "@/lib/server/identify";
import { type Route, get } from "@/lib/server/route";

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
