import { addressOf } from "@/lib/server/identify";
import { type Route, post } from "@/lib/server/route";
import { crontabInput, importCrontab } from "@/lib/sources/crontab/import-crontab";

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
