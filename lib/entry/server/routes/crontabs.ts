import { crontabInput, importCrontab } from "@/lib/connectors/crontab/import-crontab";
import { addressOf } from "@/lib/entry/server/identify";
import { post, type Route } from "@/lib/platform/http/route";

export const crontabRoutes: Route[] = [
  post(
    "/api/v1/crontabs",
    {
      summary: "Make jobs of a crontab, and wrap its lines",
      who: "responder",
      jobToken: true,
      body: crontabInput,
      verbatim: ["crontab", "names"],
    },
    ({ actor, body, request, baseUrl, now }) =>
      importCrontab(actor, { ...body, address: addressOf(request) }, baseUrl, now),
  ),
];
